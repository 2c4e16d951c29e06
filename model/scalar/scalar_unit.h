// S: runs a block's program natively, and issues what it asks for into the other pipes, as far ahead as they let it.
#pragma once

#include <array>
#include <functional>
#include <span>

#include "isa/special_registers.h"
#include "model/queued_pipe.h"
#include "model/scalar/call_stack.h"
#include "model/scalar/data_cache.h"
#include "model/scalar/local_memory.h"
#include "model/vector_recorder.h"

namespace davsim::model {

// The blocks of a launch. A core takes the next one whenever it is free.
struct Blocks {
    const std::function<void()>& program;
    uint32_t count;
    const void* launcher_frame;
    uint32_t taken = 0;
};

class ScalarUnit : public sc_core::sc_module {
public:
    struct Pipes {
        QueuedPipe& mte2;
        QueuedPipe& vector;
        QueuedPipe& mte3;

        std::array<QueuedPipe*, 3> all() const { return {&mte2, &vector, &mte3}; }
    };

    SC_HAS_PROCESS(ScalarUnit);
    ScalarUnit(const sc_core::sc_module_name& name, const CoreContext& core, Pipes pipes, Blocks& blocks);
    ~ScalarUnit() override;

    // The unit whose program is running, or null on the host.
    static ScalarUnit* current() { return current_; }

    // The program calls this first, with where it is and the scalar operations since its last call. The calls after it
    // are those of runtime/device/davsim/calls.h, and throw isa::Fault through the program.
    ScalarUnit& at(const isa::Site* site, uint64_t ops) {
        site_ = calls_.complete(site);
        if (!recorder_.recording()) pending_ops_ += ops;
        return *this;
    }

    // scalar_issue.cpp
    uint64_t issue(isa::ScalarOp op, std::span<const uint64_t> operands);
    void begin_vector_function();
    isa::Value record(const isa::VectorInstruction& instruction) { return recorder_.add(site_, instruction); }
    void record_loop(isa::VectorOp marker, uint32_t depth, uint32_t unroll);
    void end_vector_function();

    // scalar_access.cpp
    void move(isa::Space to_space, uint64_t to, isa::Space from_space, uint64_t from, uint64_t bytes);
    void fill(isa::Space space, uint64_t to, std::byte value, uint64_t bytes);
    void* atomic(isa::Space space, uint64_t address, uint64_t bytes);
    void* global(const void* variable, uint64_t bytes) { return local_.global(variable, bytes); }

    void enter();
    void leave() { calls_.leave(); }
    void long_loop(uint64_t iterations);

    // Once nothing more can happen: what the program is stuck on, unless it has ended.
    std::optional<FindingSite> blockage() const;
    bool finished() const { return finished_; }
    uint32_t blocks_run() const { return blocks_run_; }
    Cycles end_cycle() const { return end_cycle_; }
    const PipeResult& result() const { return result_; }

private:
    enum class Access { Read, Write };

    void run();
    void run_block(uint32_t index);

    // The unit runs ahead of simulated time by the cycles that it has spent, until others could tell.
    void spend(Cycles cycles) { pending_cycles_ += cycles; }
    Cycles lead() const;
    void catch_up();
    template <typename Condition>
    void wait_until(const sc_core::sc_event& event, Condition condition) {
        catch_up();
        while (!condition()) {
            wait(event);
            current_ = this;
        }
    }

    QueuedPipe& queue_of(isa::Pipe pipe) const;
    void push(isa::Pipe pipe, Command command);
    void drain(QueuedPipe& pipe);
    void synchronise(isa::ScalarOp op, std::span<const uint64_t> operands);
    void barrier(uint64_t pipe);
    uint64_t read_register(isa::SpecialRegister name) const;
    void blame_vector_instruction(const isa::Fault& fault);
    void execute_recording();

    std::byte* reach(isa::Space space, uint64_t address, uint64_t bytes, Access access);
    std::byte* reach_ub(uint64_t address, uint64_t bytes, Access access);
    std::byte* reach_gm(uint64_t address, uint64_t bytes, Access access);
    void record_stores(uint64_t to, std::span<const std::byte> data);

    static inline ScalarUnit* current_ = nullptr;

    const CoreContext& core_;
    const Settings& settings_;
    Pipes pipes_;
    Blocks& blocks_;

    isa::SpecialRegisters registers_;
    VectorRecorder recorder_;
    DataCache cache_;
    LocalMemory local_;
    CallStack calls_;

    const isa::Site* site_ = nullptr;
    isa::Pipe faulting_pipe_ = isa::Pipe::S;
    std::variant<std::monostate, Flag, BufferTicket, const QueuedPipe*> awaited_;
    std::optional<Command> held_;  // while a queue is full; a thread's locals would leak if it never woke
    uint64_t pending_ops_ = 0;
    Cycles pending_cycles_ = 0;
    Cycles block_start_ = 0;
    Cycles end_cycle_ = 0;
    uint32_t blocks_run_ = 0;
    bool read_cached_gm_ = false;
    bool finished_ = false;
    PipeResult result_{"S"};
};

}  // namespace davsim::model
