// S: runs a block's program natively, and issues what it asks for into the other pipes, as far ahead as they let it.
#pragma once

#include <array>
#include <bit>
#include <functional>
#include <span>

#include "isa/base/special_registers.h"
#include "model/pipes/queued_pipe.h"
#include "model/scalar/call_stack.h"
#include "model/scalar/data_cache.h"
#include "model/scalar/local_memory.h"
#include "model/team.h"
#include "model/vector_recorder.h"

namespace davsim::model {

// One end of a scalar access.
struct Place {
    isa::Space space;
    uint64_t address;
    bool auto_synchronised = false;  // it first waits for the queued work that it conflicts with
};

class ScalarUnit : public sc_core::sc_module {
public:
    SC_HAS_PROCESS(ScalarUnit);
    ScalarUnit(const sc_core::sc_module_name& name, const CoreContext& core, const Pipes& pipes, Team& team);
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
    isa::Value record(const isa::VectorInstruction& instruction) {
        const auto words = std::bit_cast<InstructionWords>(instruction);
        recorder_.make_room_for(words);
        return recorder_.add(site_, words);
    }
    void end_vector_function();

    // Most calls of a kernel are these two, so they are inline and need no at() before them.
    [[gnu::always_inline]] isa::Value record(const isa::Site* site, const InstructionWords& words) {
        if (calls_.depth() == 0 && recorder_.takes(words)) [[likely]]
            return recorder_.add(site, words);
        return record_slowly(site, words[0], words[1], words[2], words[3], words[4]);
    }
    [[gnu::always_inline]] void record_loop(const isa::Site* site, isa::VectorOp marker, uint32_t depth,
                                            uint32_t unroll) {
        // Outside a function, the loop's first instruction is the better place to complain.
        if (!recorder_.recording()) return;
        const uint64_t scalar = marker == isa::VectorOp::LoopNext ? unroll : depth / isa::kSoftwareLoop;
        record(site, std::bit_cast<InstructionWords>(isa::VectorInstruction{
                         .op = marker, .variant = static_cast<uint8_t>(depth), .scalar = scalar}));
    }

    // scalar_access.cpp
    void move(Place to, Place from, uint64_t bytes);
    void fill(Place to, std::byte value, uint64_t bytes);
    void* atomic(Place place, uint64_t bytes);
    void poll() { polling_ = true; }
    void* global(const void* variable, uint64_t bytes) { return local_.global(variable, bytes); }

    // scalar_replay.cpp. Does what the script has for this block and core.
    void replay(const Script& script);

    void enter();
    void leave() { calls_.leave(); }
    void long_loop(uint64_t iterations);

    // Once nothing more can happen: what the program is stuck on, unless it has ended.
    std::optional<Blockage> blockage() const;
    bool in_block() const { return in_block_; }
    uint32_t first_block() const { return first_block_; }
    uint32_t blocks_run() const { return blocks_run_; }
    Cycles end_cycle() const { return end_cycle_; }
    const PipeResult& result() const { return result_; }

private:
    using Access = AccessKind;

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
    template <typename Condition>
    void wait_on(QueuedPipe& pipe, std::string_view cause, Condition condition) {
        awaited_ = &pipe;
        wait_until(pipe.progress(), condition);
        if (profiler_) profiler_->resumed(pipe.lane(), site_, cause);
    }
    void replay(isa::Pipe pipe, const Command& command, uint16_t gm_copy);
    void issue_operation(isa::ScalarOp op, std::span<const uint64_t> operands, bool polls);
    uint64_t read_register(isa::SpecialRegister name);
    void take_report(OperationCall& operation);
    isa::Value record_slowly(const isa::Site* site, uint64_t form, uint64_t a_and_b, uint64_t c_and_mask,
                             uint64_t scalar, uint64_t address);
    void blame_vector_instruction(const isa::Fault& fault);
    void execute_recording();

    // scalar_sync.cpp. False if `op` is no synchronisation.
    bool synchronise(isa::ScalarOp op, std::span<const uint64_t> operands);
    void post(isa::Pipe pipe, const Post& what);
    void wait_for(isa::Pipe pipe, const Wait& what);
    void barrier(uint64_t pipe);
    void post_armed_flags(isa::Pipe pipe, const isa::Footprint& footprint);
    void clear_unit_flags();
    void wait_for_conflicts(Place place, uint64_t bytes, Access access);

    std::byte* reach(Place place, uint64_t bytes, Access access);
    void check(Place place, uint64_t bytes, Access access) const;
    void spend_on_chip(Access access);
    void spend_in_gm(uint64_t address, uint64_t bytes, Access access, bool cached = true);
    void wait_for_stores();
    void record_stores(uint64_t to, std::span<const std::byte> data);

    static inline ScalarUnit* current_ = nullptr;

    const CoreContext& core_;
    const Settings& settings_;
    const Pipes& pipes_;
    Team& team_;
    Profiler* profiler_;

    isa::SpecialRegisters registers_;
    VectorRecorder recorder_;
    DataCache cache_;
    LocalMemory local_;
    CallStack calls_;

    const isa::Site* site_ = nullptr;
    isa::Pipe faulting_pipe_ = isa::Pipe::S;
    std::variant<std::monostate, Wait, const QueuedPipe*> awaited_;
    std::optional<Command> held_;  // while a queue is full; a thread's locals would leak if it never woke
    std::vector<std::pair<Flag, const isa::Site*>> armed_;  // hset_flags whose instruction has yet to come
    OperationCall unreported_;                              // the last merge, until its status is read
    uint64_t uncached_address_ = 0;                         // of the next access that goes past the data cache
    const isa::Site* missing_site_ = nullptr;               // of the last load that missed it
    uint32_t spare_misses_ = 0;                             // how many more can overlap that one
    uint64_t stored_line_ = 0;
    Cycles stores_done_ = 0;
    uint64_t pending_ops_ = 0;
    Cycles pending_cycles_ = 0;
    Cycles block_start_ = 0;
    Cycles end_cycle_ = 0;
    uint32_t first_block_ = 0;
    uint32_t blocks_run_ = 0;
    uint32_t pauses_ = 0;
    bool read_cached_gm_ = false;
    bool polling_ = false;
    bool in_block_ = false;
    PipeResult result_{"S"};
};

}  // namespace davsim::model
