#include "runtime/host/process/crash_notice.h"

#include <fmt/format.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstring>

#include "model/hardware/scalar/processor.h"

namespace davsim::host {
namespace {

// glibc has gettid() only from 2.30 on.
pid_t thread_id() { return static_cast<pid_t>(syscall(SYS_gettid)); }

constexpr std::array kSignals = {SIGSEGV, SIGBUS, SIGILL, SIGFPE};
// A fault this near the stack pointer is in the stack's guard page.
constexpr uint64_t kNearBytes = 4096;

std::array<struct sigaction, NSIG> earlier_actions;
// The kernel's own stack may be full. The program's handlers run here too.
std::array<std::byte, 256 << 10> handler_stack;
std::atomic<pid_t> simulating_thread = 0;
bool (*repair_fault)(const siginfo_t&) = nullptr;

uint64_t stack_pointer(const ucontext_t& context) {
#ifdef __aarch64__
    return context.uc_mcontext.sp;
#else
    return context.uc_mcontext.gregs[REG_RSP];
#endif
}

const char* cause_of(const siginfo_t& signal, const ucontext_t& context) {
    if (signal.si_signo == SIGILL) return "it ran an illegal instruction; look for a bad function pointer\n";
    if (signal.si_signo == SIGFPE) return "its arithmetic trapped\n";
    if (reinterpret_cast<uint64_t>(signal.si_addr) - stack_pointer(context) + kNearBytes < 2 * kNearBytes)
        return "it overflowed its stack; look for a large local array\n";
    return "it made an invalid memory access; look for a bad pointer, or a write to a constant\n";
}

void say(const char* text) { [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text, std::strlen(text)); }

// A signal's handler may not allocate.
void name_kernel(const model::Launch& launch) {
    say("davsim: ");
    if (const isa::Site* site = launch.definition) {
        const fmt::format_int line(site->line);
        for (const char* part : {site->file, ":", line.c_str(), ": "}) say(part);
    }
    for (const char* part : {"kernel ", launch.kernel.c_str(), " crashed: "}) say(part);
}

void on_signal(int number, siginfo_t* signal, void* context) {
    const bool is_fault = signal->si_code > 0;  // and was not sent by a process
    if (is_fault && thread_id() == simulating_thread && model::Processor::current() != nullptr) {
        if (repair_fault(*signal)) return;
        name_kernel(model::Processor::current()->issue_stage().task().launch);
        say(cause_of(*signal, *static_cast<const ucontext_t*>(context)));
    }
    const struct sigaction& earlier = earlier_actions[number];
    const bool is_function = earlier.sa_handler != SIG_DFL && earlier.sa_handler != SIG_IGN;
    if (is_function && thread_id() != simulating_thread && (earlier.sa_flags & SA_RESETHAND) == 0) {
        // Another thread may recover, and then the launch still needs this handler.
        (earlier.sa_flags & SA_SIGINFO) != 0 ? earlier.sa_sigaction(number, signal, context)
                                             : earlier.sa_handler(number);
        return;
    }
    // A fault happens again on return.
    sigaction(number, &earlier, nullptr);
    if (!is_fault) raise(number);
}

}  // namespace

CrashNotice::CrashNotice(bool (*repair)(const siginfo_t&)) {
    repair_fault = repair;
    simulating_thread = thread_id();
    const stack_t stack{handler_stack.data(), 0, handler_stack.size()};
    sigaltstack(&stack, &earlier_stack_);
    struct sigaction action{};
    action.sa_sigaction = on_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (const int number : kSignals) sigaction(number, &action, &earlier_actions[number]);
}

CrashNotice::~CrashNotice() {
    for (const int number : kSignals) {
        struct sigaction current{};
        sigaction(number, nullptr, &current);
        // Another thread may have set its own handler meanwhile.
        if (current.sa_sigaction == on_signal) sigaction(number, &earlier_actions[number], nullptr);
    }
    sigaltstack(&earlier_stack_, nullptr);
    simulating_thread = 0;
}

}  // namespace davsim::host
