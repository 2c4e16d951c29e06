// S as a kernel sees it. A block's program runs natively, and makes the calls of davsim/calls.h here.
// They throw isa::Fault through the program.
#pragma once

#include <bit>
#include <span>

#include "isa/base/special_registers.h"
#include "model/hardware/common/call_stack.h"
#include "model/hardware/scalar/load_store_unit.h"
#include "model/hardware/scalar/sync_decoder.h"

namespace davsim::model {

class Processor {
public:
    // `stack_top` is the outermost frame of the thread that will run it.
    Processor(IssueStage& issue, MemoryAccess& memory, VectorExecution* vector_unit, const void* stack_top);

    // The one whose program is running, or null on the host.
    static Processor* current() { return IssueStage::running; }

    // Returns once the program has, and its own stores have finished.
    void run_block(uint32_t block);

    // The program calls this first, with where it is and the scalar operations since its last call.
    Processor& at(const isa::Site* site, uint64_t operations) {
        issue_.go_to(calls_.complete(site));
        if (!vector_.recording()) issue_.spend_operations(operations);
        return *this;
    }

    uint64_t issue(isa::ScalarOp op, std::span<const uint64_t> words);
    void allow_vector_fusion() { vector_.allow_fusion(); }
    void begin_vector_function();
    void end_vector_function() { vector_.end(); }
    void call_threads(const isa::ThreadFunction& function, isa::Dim3 size, std::span<const std::byte> arguments);

    // Most calls of a kernel are these two, so they are inline and need no at() before them.
    [[gnu::always_inline]] isa::Value record(const isa::Site* site, const InstructionWords& words) {
        if (calls_.depth() == 0 && vector_.recorder().takes(words)) [[likely]]
            return vector_.recorder().add(site, words);
        return record_slowly(site, words[0], words[1], words[2], words[3], words[4]);
    }
    [[gnu::always_inline]] void record_loop(const isa::Site* site, isa::VectorOp marker, uint32_t depth,
                                            uint32_t unroll) {
        // Outside a function, the loop's first instruction is the better place to complain.
        if (!vector_.recording()) return;
        const uint64_t scalar = marker == isa::VectorOp::LoopNext ? unroll : depth / isa::kSoftwareLoop;
        record(site, std::bit_cast<InstructionWords>(isa::VectorInstruction{
                         .op = marker, .variant = static_cast<uint8_t>(depth), .scalar = scalar}));
    }

    // It needs no at(), and leaves the program's place and time as they are.
    template <typename Noted>
    void note(const isa::Site* site, uint32_t which, std::span<const uint64_t> words) {
        issue_.task().tell(Noted{{issue_.core(), calls_.complete(site), which, words}});
    }

    void idle(Cycles cycles) { issue_.spend(cycles); }

    // For dumps: waits until all earlier work has finished. It is no barrier, so it hides no missing flag.
    void settle();
    bool in_vector_function() const { return vector_.recording(); }
    // Observers are not told of the read.
    std::span<const std::byte> inspect(isa::Space space, uint64_t address, uint64_t bytes) {
        return accesses_.inspect({space, address}, bytes);
    }
    const isa::Register& inspect_register(isa::Value handle) { return vector_.inspect(handle); }

    LoadStoreUnit& loads_and_stores() { return accesses_; }
    void* global(const void* variable, uint64_t bytes) { return local_.global(variable, bytes); }
    const LocalMemory& local_memory() const { return local_; }
    void enter();
    void leave() { calls_.leave(); }
    void long_loop(uint64_t iterations);

    // For a program that has its commands decoded already.
    IssueStage& issue_stage() { return issue_; }
    const isa::SpecialRegisters& registers() const { return registers_; }

private:
    void issue_operation(isa::ScalarOp op, std::span<const uint64_t> words, bool polls);
    uint64_t read_register(isa::SpecialRegister name);
    void write_register(isa::SpecialRegister name, uint64_t value);
    void take_report(const isa::Operation& operation);
    void require_vector_core(std::string_view what) const;
    isa::Value record_slowly(const isa::Site* site, uint64_t form, uint64_t a_and_b, uint64_t c_and_mask,
                             uint64_t scalar, uint64_t address);

    IssueStage& issue_;
    const Settings& settings_;
    isa::SpecialRegisters registers_;
    CallStack calls_;
    LocalMemory local_;
    VectorFrontEnd vector_;
    LoadStoreUnit accesses_;
    SyncDecoder sync_;
    std::shared_ptr<const isa::Operation> unreported_;  // the last merge, until its status is read
};

}  // namespace davsim::model
