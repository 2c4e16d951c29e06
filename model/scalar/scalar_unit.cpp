// The scalar unit's thread, its time and its limits.
#include "model/scalar/scalar_unit.h"

namespace davsim::model {
namespace {

// Room for the model's frames, and for those of the function that is about to be called.
constexpr uint64_t kLeastStackRoom = 256 << 10;

}  // namespace

ScalarUnit::ScalarUnit(const sc_core::sc_module_name& name, const CoreContext& core, Pipes pipes, Blocks& blocks)
    : sc_module(name),
      core_(core),
      settings_(core.chip.settings),
      pipes_(pipes),
      blocks_(blocks),
      recorder_(settings_.limits.vector_function_instructions),
      cache_(settings_.scalar.cache_bytes, settings_.scalar.cache_line_bytes) {
    SC_THREAD(run);
    set_stack_size(LocalMemory::kStackBytes);
}

ScalarUnit::~ScalarUnit() { current_ = nullptr; }

void ScalarUnit::run() {
    local_.set_stacks(__builtin_frame_address(0), blocks_.launcher_frame);
    try {
        // The first round is fixed, so that it does not hang on the order in which SystemC starts threads.
        for (uint32_t block = core_.index; block < blocks_.count; block = blocks_.taken++) run_block(block);
        finished_ = true;
    } catch (const isa::Fault& fault) {
        core_.stop(fault, faulting_pipe_, site_);
    }
}

void ScalarUnit::run_block(uint32_t index) {
    registers_ = isa::SpecialRegisters(settings_.start_saturating);
    registers_[isa::SpecialRegister::BlockIndex] = index;
    registers_[isa::SpecialRegister::BlockCount] = blocks_.count;
    registers_[isa::SpecialRegister::CoreId] = core_.index;
    core_.signals.clear();
    local_.forget_globals();
    ++blocks_run_;

    wait(duration(settings_.block_start_cycles));
    block_start_ = now();
    current_ = this;
    blocks_.program();
    site_ = nullptr;
    for (QueuedPipe* pipe : pipes_.all()) drain(*pipe);
    end_cycle_ = now();
}

Cycles ScalarUnit::lead() const { return pending_cycles_ + cycles_for(pending_ops_, settings_.scalar.ops_per_cycle); }

void ScalarUnit::catch_up() {
    const Cycles cycles = lead();
    if (cycles == 0) return;
    if (now() + cycles - block_start_ > settings_.limits.block_cycles) {
        throw isa::Fault(
            isa::FaultKind::Runaway,
            fmt::format("block {} is still running after {} cycles; if it does end, raise limits.block_cycles",
                        registers_[isa::SpecialRegister::BlockIndex], settings_.limits.block_cycles));
    }
    result_.busy_cycles += cycles;
    result_.instructions += pending_ops_;
    pending_cycles_ = pending_ops_ = 0;
    wait(duration(cycles));
    current_ = this;
}

void ScalarUnit::enter() {
    if (local_.stack_room() < kLeastStackRoom) {
        const size_t depth = calls_.depth();
        site_ = calls_.outermost();
        throw isa::Fault(isa::FaultKind::Runaway,
                         fmt::format("the stack overflows, {} calls deep inside this one", depth));
    }
    calls_.enter(site_);
}

void ScalarUnit::long_loop(uint64_t iterations) {
    if (iterations > settings_.limits.loop_iterations) {
        throw isa::Fault(isa::FaultKind::Runaway,
                         fmt::format("a loop has run past {} iterations; if it does end, raise limits.loop_iterations",
                                     settings_.limits.loop_iterations));
    }
    // It may be polling, and then what it waits for needs time to happen.
    if (std::exchange(read_cached_gm_, false)) catch_up();
}

std::optional<FindingSite> ScalarUnit::blockage() const {
    // At the end of a block it only waits for the other pipes, which have their own tale to tell.
    if (finished_ || site_ == nullptr) return std::nullopt;
    std::string note;
    if (const auto* flag = std::get_if<Flag>(&awaited_)) {
        note = core_.signals.explain_wait(*flag);
    } else if (const auto* ticket = std::get_if<BufferTicket>(&awaited_)) {
        note = core_.signals.explain_wait(*ticket);
    } else {
        const std::string_view pipe = name_of(std::get<const QueuedPipe*>(awaited_)->pipe());
        note = held_ ? fmt::format("waits for room in the queue of {}", pipe)
                     : fmt::format("waits for {} to finish", pipe);
    }
    return finding_site(core_.name, isa::Pipe::S, site_, note);
}

}  // namespace davsim::model
