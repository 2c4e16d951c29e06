// A pipe that takes commands from a bounded queue, starts them in order and finishes them in order.
#pragma once

#include <optional>

#include "model/clock.h"
#include "model/context.h"
#include "model/fifo.h"
#include "model/pipes/command.h"

namespace davsim::model {

class QueuedPipe : public sc_core::sc_module {
public:
    SC_HAS_PROCESS(QueuedPipe);
    QueuedPipe(const sc_core::sc_module_name& name, const CoreContext& core, isa::Pipe pipe);

    isa::Pipe pipe() const { return pipe_; }
    Lane lane() const { return {core_.id, pipe_}; }
    bool full() const { return queue_.size() >= depth_; }
    bool idle() const { return queue_.empty() && drained(); }
    // Fires when full() or idle() may have changed.
    const sc_core::sc_event& progress() const { return progress_; }

    void push(Command command);
    // Whether work that is queued or under way conflicts with this scalar access.
    bool conflicts_with(isa::Space space, uint64_t address, uint64_t bytes, bool write) const;

    // Once nothing more can happen: the wait that this pipe is stuck in, if any.
    std::optional<Blockage> blockage() const;
    const PipeResult& result() const { return result_; }

protected:
    // For the pipe's own kind of work, which takes effect in finish(). Both may throw isa::Fault. Work that waits
    // for unit flags has no slot yet.
    virtual std::optional<Slot> try_start(const Command& command) = 0;
    virtual void finish(const Command& command) = 0;

    const CoreContext& core() const { return core_; }
    Cycles work_done() const { return work_done_; }
    // Where a fault lies, if not at its command's site.
    void blame(const isa::Site* site) { site_ = site; }

private:
    struct UnderWay {
        Command command;
        Cycles done;
    };

    struct Posted {
        Post post;
        std::shared_ptr<const Posting> posting;
        Cycles done;
    };

    bool drained() const { return under_way_.empty() && posted_.empty(); }
    void advance();
    bool try_take(Command& command);
    bool try_take_work(Command& command);
    void finish_due();

    const CoreContext& core_;
    isa::Pipe pipe_;
    uint32_t depth_;
    Fifo<Command> queue_;
    Fifo<UnderWay> under_way_;
    Fifo<Posted> posted_;
    Cycles next_start_ = 0;
    Cycles work_done_ = 0;  // when all the work started so far will have finished
    const isa::Site* site_ = nullptr;
    sc_core::sc_event wake_;
    sc_core::sc_event progress_;
    PipeResult result_;
};

using Pipes = std::vector<std::unique_ptr<QueuedPipe>>;

}  // namespace davsim::model
