#include "runtime/host/device/denials.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <sys/uio.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <utility>

#include "runtime/host/device/device.h"

namespace davsim::host {
namespace {

std::atomic<bool> catches_denials = false;
struct sigaction action_before;

bool admit_host(const void* memory, size_t bytes) {
    if (!catches_denials || Device::is_locked_by_this_thread()) return false;
    const auto address = reinterpret_cast<uint64_t>(memory);
    const Device::Lock lock;
    return Device::instance().host_checks.denied({address, address + bytes});
}

void on_denial(int number, siginfo_t* signal, void* context) {
    // Another thread may just have had the memory opened, so each address gets a second try.
    thread_local const void* retried = nullptr;
    if (signal->si_code == SEGV_ACCERR) {
        const int error = errno;
        const bool goes_on =
            admit_host(signal->si_addr, 1) || std::exchange(retried, signal->si_addr) != signal->si_addr;
        errno = error;
        if (goes_on) return;
    }
    if (action_before.sa_handler != SIG_DFL && action_before.sa_handler != SIG_IGN &&
        (action_before.sa_flags & SA_RESETHAND) == 0) {
        return (action_before.sa_flags & SA_SIGINFO) != 0 ? action_before.sa_sigaction(number, signal, context)
                                                          : action_before.sa_handler(number);
    }
    // A fault happens again on return, and a signal that a process sent does not.
    sigaction(number, &action_before, nullptr);
    if (signal->si_code <= 0) raise(number);
}

// RTLD_NEXT would find nothing in a program that loads the C library before davsim.
template <typename Function>
Function* from_c_library(const char* name) {
    return reinterpret_cast<Function*>(dlsym(dlopen(LIBC_SO, RTLD_LAZY), name));
}

template <typename Function, typename Byte>
ssize_t transfer_bytes(Function* next, int file, Byte* memory, size_t bytes) {
    ssize_t done = next(file, memory, bytes);
    while (done < 0 && errno == EFAULT && admit_host(memory, bytes)) done = next(file, memory, bytes);
    return done;
}

template <typename Function, typename Byte>
size_t transfer_items(Function* next, Byte* memory, size_t size, size_t count, FILE* file) {
    const size_t bytes = size * count;
    size_t done = next(memory, 1, bytes, file);
    while (done < bytes && ferror(file) != 0 && errno == EFAULT && admit_host(memory + done, bytes - done)) {
        clearerr(file);
        done += next(memory + done, 1, bytes - done, file);
    }
    return bytes == 0 ? 0 : done / size;
}

}  // namespace

void catch_denials() {
    sigaction(SIGSEGV, nullptr, &action_before);
    struct sigaction action{};
    action.sa_sigaction = on_denial;
    action.sa_flags = SA_SIGINFO | (action_before.sa_flags & SA_ONSTACK);
    sigaction(SIGSEGV, &action, nullptr);
    catches_denials = true;
}

bool admit_kernel(const siginfo_t& signal) {
    return signal.si_signo == SIGSEGV && Device::instance().gm.expose(reinterpret_cast<uint64_t>(signal.si_addr));
}

// The system raises no signal when it is handed closed memory, and only fails the call. So, as a sanitizer does, davsim
// stands in front of the C library's calls that programs load and save their tensors with.
ssize_t checked_read(int file, void* to, size_t bytes) asm("read");
ssize_t checked_write(int file, const void* from, size_t bytes) asm("write");
ssize_t checked_writev(int file, const iovec* parts, int count) asm("writev");
size_t checked_fread(void* to, size_t size, size_t count, FILE* file) asm("fread");
size_t checked_fwrite(const void* from, size_t size, size_t count, FILE* file) asm("fwrite");

ssize_t checked_read(int file, void* to, size_t bytes) {
    static auto* const next = from_c_library<decltype(checked_read)>("read");
    return transfer_bytes(next, file, to, bytes);
}

ssize_t checked_write(int file, const void* from, size_t bytes) {
    static auto* const next = from_c_library<decltype(checked_write)>("write");
    return transfer_bytes(next, file, from, bytes);
}

// C++'s streams put the caller's bytes last.
ssize_t checked_writev(int file, const iovec* parts, int count) {
    static auto* const next = from_c_library<decltype(checked_writev)>("writev");
    ssize_t done = next(file, parts, count);
    while (done < 0 && errno == EFAULT && admit_host(parts[count - 1].iov_base, parts[count - 1].iov_len))
        done = next(file, parts, count);
    return done;
}

size_t checked_fread(void* to, size_t size, size_t count, FILE* file) {
    static auto* const next = from_c_library<decltype(checked_fread)>("fread");
    return transfer_items(next, static_cast<char*>(to), size, count, file);
}

size_t checked_fwrite(const void* from, size_t size, size_t count, FILE* file) {
    static auto* const next = from_c_library<decltype(checked_fwrite)>("fwrite");
    return transfer_items(next, static_cast<const char*>(from), size, count, file);
}

}  // namespace davsim::host
