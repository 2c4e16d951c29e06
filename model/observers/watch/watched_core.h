// A watched line on one core. The order of the program decides which occurrence an instruction belongs to, and its
// values are taken later, as its pipe makes it take effect.
#pragma once

#include <deque>
#include <memory>

#include "model/base/events/events.h"
#include "model/base/events/thread_events.h"
#include "model/observers/checks/noted_tensor.h"
#include "model/observers/watch/occurrence.h"
#include "model/observers/watch/watched_line.h"

namespace davsim::model {

class WatchedCore final : private isa::VectorWatcher {
public:
    // `place` has the kernel, the launch and the core.
    WatchedCore(WatchedLine& line, const GlobalMemory& gm, const isa::Memories& memories, Sighting place)
        : line_(line), gm_(gm), memories_(memories), place_(std::move(place)) {}

    void on(const BlockStarted& event) { place_.block = event.block; }
    void on(const BufferNoted& event);
    void on(const Issued& event);
    void on(const ScalarAccessed& event);
    void on(const RecordingExecutes& event);
    void on(const VectorFunctionExecutes& event);
    void on(const WarpRan& event);
    void on(const WorkFinished& event);
    // When a block ends or is stopped.
    void show_all();

private:
    using Shared = std::shared_ptr<Occurrence>;  // null for one that is not wanted

    // A tensor or a tile that was passed to the library call under way.
    struct Operand {
        NotedTensor tensor;
        isa::Type type;
        bool is_named;  // by the line itself
    };
    using Operands = std::vector<Operand>;

    // A command that has been issued and has not finished.
    struct Pending {
        Shared whole;                        // if all of it comes from the line
        std::vector<Shared> instructions;    // or else, for a vector function, by instruction
        Operands operands;                   // of the call that issued it
        std::vector<isa::Type> types = {};   // of those instructions
        isa::Type source = isa::Type::None;  // of what a copy reads
        bool threads_came = false;           // to the line, in a SIMT function
    };

    // What the program did. One site may do several kinds of thing.
    struct Step {
        const isa::Site* site;
        size_t kind;
        bool is_command = false;  // or a call that issues some

        bool operator==(const Step&) const = default;
    };

    Shared begin_occurrence();
    Shared follow(Step step);
    void follow_function(const isa::Site* site, std::span<const isa::VectorInstruction> instructions,
                         std::span<const isa::Site* const> sites);
    void leave_line();
    void show_finished();

    void learn_types(std::span<const isa::VectorInstruction> instructions, size_t first);
    isa::Type type_in(const Operands& operands, const isa::Region& region) const;
    WriteTarget target_of(const Operands& operands, isa::Memory memory, uint64_t address, isa::Type type) const;
    void take_writes(const isa::Operation& operation, const Pending& pending);
    void take_stores(const isa::Call& call, isa::Type type, Occurrence& occurrence);
    void watch(const Pending& pending, VectorWatchers& watchers);

    void executed(uint32_t index, const isa::Call& call, const isa::Slots& slots) override;
    void barrier(isa::Barrier /*barrier*/) override {}

    CoreId core() const { return CoreId::at(place_.core); }
    std::deque<Pending>& queue_of(isa::Pipe pipe) { return queues_[static_cast<size_t>(pipe)]; }

    WatchedLine& line_;
    const GlobalMemory& gm_;
    const isa::Memories& memories_;
    Sighting place_;

    // Where the program is.
    std::optional<Step> first_step_;  // of the occurrence that it is in
    Shared current_;
    Operands operands_;
    std::optional<Operand> indexed_;  // the tensor whose element scalar code reaches next
    Pending next_;                    // the command that it is about to issue
    std::optional<size_t> followed_;  // of that one's instructions

    std::array<std::deque<Pending>, kPipeNumbers> queues_;
    const Pending* executing_ = nullptr;
    std::deque<Shared> unshown_;

    // A copy has no type, so one with bare pointers gets that with which vector code uses the same bytes of UB.
    RangeMap<isa::Type> ub_types_;
};

}  // namespace davsim::model
