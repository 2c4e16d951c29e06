// The scalar unit's thread, its time and its limits.
#include "model/scalar/scalar_unit.h"

namespace davsim::model {
namespace {

// Room for the model's frames, and for those of the function that is about to be called.
constexpr uint64_t kLeastStackRoom = 256 << 10;
constexpr uint32_t kPausesBetweenProgress = 64;

}  // namespace

ScalarUnit::ScalarUnit(const sc_core::sc_module_name& name, const CoreContext& core, const Pipes& pipes, Team& team)
    : sc_module(name),
      core_(core),
      settings_(core.chip.settings),
      pipes_(pipes),
      team_(team),
      profiler_(core.chip.profiler),
      recorder_(settings_.limits.vector_function_instructions, core.chip.vector_functions.spare_recording()),
      cache_(settings_.scalar.cache_bytes, settings_.scalar.cache_line_bytes) {
    SC_THREAD(run);
    set_stack_size(LocalMemory::kStackBytes);
}

ScalarUnit::~ScalarUnit() { current_ = nullptr; }

void ScalarUnit::run() {
    local_.set_stacks(__builtin_frame_address(0), team_.blocks().launcher_frame);
    try {
        for (; team_.block(); team_.finish_block()) run_block(*team_.block());
    } catch (const isa::Fault& fault) {
        core_.stop(fault, faulting_pipe_, site_);
    }
#ifdef DAVSIM_SANITIZER_RUNTIME
    // SystemC tells AddressSanitizer of every switch of stacks, except the one that ends a thread.
    wait();
#endif
}

void ScalarUnit::run_block(uint32_t index) {
    const Launch& launch = team_.blocks().launch;
    const CoreId id = core_.id;
    const bool shares_a_block = launch.cube_program && !id.is_cube;
    using Register = isa::SpecialRegister;
    registers_ = isa::SpecialRegisters(settings_.start_saturating);
    registers_[Register::BlockIndex] = index;
    registers_[Register::BlockCount] = launch.blocks;
    registers_[Register::SubBlockIndex] = shares_a_block ? id.sub_block : 0;
    registers_[Register::SubBlockCount] = shares_a_block ? launch.vectors_per_block : 1;
    registers_[Register::CoreId] = id.is_cube ? id.cluster : id.cluster * kVectorsPerCluster + id.sub_block;
    registers_[Register::UbBytes] = settings_.memory_bytes.at(isa::Space::UB);
    unreported_.reset();
    core_.signals.clear();
    core_.unit_flags.clear();
    armed_.clear();
    local_.forget_globals();
    core_.chip.checkers.block_started(id);
    if (blocks_run_++ == 0) first_block_ = index;
    in_block_ = true;

    // One scheduler hands out the blocks, one after another.
    const Cycles dispatched = settings_.launch_cycles + index * settings_.dispatch_cycles;
    wait(duration(std::max(now(), dispatched) - now() + settings_.block_start_cycles));
    block_start_ = now();
    if (profiler_) profiler_->block_started(id, index);
    current_ = this;
    id.is_cube ? launch.cube_program() : launch.vector_program();
    site_ = nullptr;
    wait_for_stores();
    for (const auto& pipe : pipes_) drain(*pipe);
    core_.chip.checkers.block_ended(id);
    if (profiler_) profiler_->drained({id, isa::Pipe::S}, nullptr);
    end_cycle_ = now();
    in_block_ = false;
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
    if (profiler_) profiler_->spends(core_.id, site_, cycles);
    const Launch& launch = core_.chip.launch;
    if (launch.progress && ++pauses_ % kPausesBetweenProgress == 0) launch.progress(now(), team_.blocks().taken);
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

std::optional<Blockage> ScalarUnit::blockage() const {
    // At the end of a block it only waits for the other pipes, which have their own tale to tell.
    if (!in_block_ || site_ == nullptr) return std::nullopt;
    if (const auto* wait = std::get_if<Wait>(&awaited_)) return core_.signals.explain(isa::Pipe::S, site_, *wait);
    const Lane queue = std::get<const QueuedPipe*>(awaited_)->lane();
    return Blockage{{core_.id, isa::Pipe::S},
                    site_,
                    held_ ? fmt::format("waits for room in the queue of {}", name_of(queue.pipe))
                          : fmt::format("waits for {} to finish", name_of(queue.pipe)),
                    queue};
}

}  // namespace davsim::model
