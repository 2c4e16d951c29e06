// The calls that compiled SIMT code makes, passed on to the runner whose thread is running.
#include <cstdio>
#include <cstdlib>

#include "davsim/threads.h"
#include "model/hardware/scalar/processor.h"
#include "model/hardware/simt/thread_runner.h"
#include "runtime/host/choices/protocol.h"

using davsim::isa::Site;
using davsim::model::ThreadRunner;

davsim::isa::ThreadState davsim_thread{};

namespace {

[[noreturn]] void refuse_outside_threads() {
    if (davsim::model::Processor::current() != nullptr) {
        throw davsim::isa::Fault(davsim::isa::FaultKind::IllegalInstruction,
                                 "scalar code called SIMT code directly; start it with asc_vf_call");
    }
    std::fputs("davsim: error: host code called SIMT code, which only a kernel launched with <<<>>> may do\n", stderr);
    std::exit(davsim::host::kExitBadInput);
}

ThreadRunner& running_thread() {
    if (ThreadRunner::current() == nullptr) refuse_outside_threads();
    return *ThreadRunner::current();
}

}  // namespace

void davsim_thread_step(const davsim::isa::ThreadStep* step) { running_thread().step(step); }

void* davsim_thread_access(const Site* site, uint32_t form, uint64_t address, uint64_t stored) {
    return running_thread().access(site, form, address, stored);
}

uint64_t davsim_thread_atomic(const Site* site, davsim::isa::AtomicOp op, uint32_t type, uint32_t count, uint32_t space,
                              uint64_t address, uint64_t value, uint64_t compared) {
    return running_thread().atomic(site,
                                   {op, static_cast<davsim::isa::Type>(type), count, space, address, value, compared});
}

uint64_t davsim_thread_warp(const Site* site, davsim::isa::WarpOp op, uint32_t type, uint64_t value, uint32_t operand,
                            uint32_t width) {
    return running_thread().exchange(site, op, static_cast<davsim::isa::Type>(type), value, operand, width);
}

void davsim_thread_sync(const Site* site, davsim::isa::ThreadSync what, uint64_t address) {
    running_thread().synchronise(site, what, address);
}

uint64_t davsim_thread_clock(const Site* site) { return running_thread().clock(site); }

uint32_t davsim_thread_space(uint64_t address) { return static_cast<uint32_t>(running_thread().space_of(address)); }
