#include "model/hardware/simt/thread_stack.h"

#include <alloca.h>

#include <cstring>
#include <stdexcept>
#include <utility>

#ifdef DAVSIM_SANITIZER_RUNTIME
#include <sanitizer/asan_interface.h>
#endif

// No function here may be inlined, since each relies on having a frame below its caller's. _setjmp, unlike
// swapcontext, makes no system call.
namespace davsim::model {
namespace {

void allow_copying([[maybe_unused]] const std::byte* frames, [[maybe_unused]] size_t bytes) {
#ifdef DAVSIM_SANITIZER_RUNTIME
    ASAN_UNPOISON_MEMORY_REGION(frames, bytes);
#endif
}

}  // namespace

[[gnu::noinline, gnu::no_sanitize_address]] bool ThreadStack::run(Saved& thread, void (*entry)(const void*),
                                                                  const void* arguments) {
    // All below this belongs to the functions that are called from here.
    base_ = static_cast<std::byte*>(alloca(1));
    if (thread.place != nullptr && thread.base != base_) throw std::logic_error("a thread's stack has moved");
    running_ = &thread;
    ended_ = false;
    if (_setjmp(home_) == 0) running_->place == nullptr ? start(entry, arguments) : resume();
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    return ended_;
}

[[gnu::noinline, gnu::no_sanitize_address]] void ThreadStack::start(void (*entry)(const void*), const void* arguments) {
    try {
        entry(arguments);
    } catch (...) {
        failure_ = std::current_exception();
    }
    ended_ = true;
    // After a stop, this frame would return to a call of run() that is over.
    if (std::exchange(running_->place, nullptr) != nullptr) _longjmp(home_, 1);
}

[[gnu::noinline, gnu::no_sanitize_address]] void ThreadStack::suspend() {
    std::jmp_buf place;
    if (_setjmp(place) == 0) save(place);
}

[[gnu::noinline, gnu::no_sanitize_address]] void ThreadStack::save(std::jmp_buf& place) {
    auto* const lowest = static_cast<std::byte*>(__builtin_frame_address(0));
    allow_copying(lowest, base_ - lowest);
    running_->frames.assign(lowest, base_);
    running_->place = &place;
    running_->base = base_;
    _longjmp(home_, 1);
}

// Steps below the frames first, which overwrite this one.
[[gnu::noinline, gnu::no_sanitize_address]] void ThreadStack::resume() {
    [[maybe_unused]] void* const volatile room = alloca(running_->frames.size());
    restore();
}

[[gnu::noinline, gnu::no_sanitize_address]] void ThreadStack::restore() {
    const std::vector<std::byte>& frames = running_->frames;
    allow_copying(base_ - frames.size(), frames.size());
    std::memcpy(base_ - frames.size(), frames.data(), frames.size());
    _longjmp(*running_->place, 1);
}

}  // namespace davsim::model
