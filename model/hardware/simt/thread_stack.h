// Runs native code that may stop halfway and go on later. All threads use the caller's stack, and only the few hundred
// bytes of one that stops are copied away, so a block needs no stack for each thread.
#pragma once

#include <csetjmp>
#include <cstddef>
#include <exception>
#include <vector>

namespace davsim::model {

class ThreadStack {
public:
    // Empty until its thread first stops.
    struct Saved {
        std::vector<std::byte> frames;
        std::jmp_buf* place = nullptr;
        const std::byte* base = nullptr;
    };

    // Starts the thread or lets it go on, and gives whether it has ended. It throws what the thread does. The frames
    // go back to their addresses, so every call for one thread must come by the same path.
    bool run(Saved& thread, void (*entry)(const void*), const void* arguments);
    // For the thread that is running.
    void suspend();

private:
    void start(void (*entry)(const void*), const void* arguments);
    [[noreturn]] void save(std::jmp_buf& place);
    [[noreturn]] void resume();
    [[noreturn]] void restore();

    std::jmp_buf home_{};
    Saved* running_ = nullptr;
    std::byte* base_ = nullptr;
    bool ended_ = false;
    std::exception_ptr failure_;
};

}  // namespace davsim::model
