// One line on the terminal that shows how far a long launch has come.
#pragma once

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <string>

namespace davsim::host {

class Progress {
public:
    static bool is_wanted() { return isatty(STDERR_FILENO) != 0; }

    Progress(std::string kernel, uint32_t blocks) : kernel_(std::move(kernel)), blocks_(blocks) {}
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() {
        if (shown_) fmt::print(stderr, kClearLine);
    }

    void show(uint64_t cycle, uint32_t started) {
        if (is_due()) print(fmt::format("cycle {}, {} of {} blocks started", cycle, started, blocks_));
    }
    void show_analysis() {
        if (shown_) print("trying changes, for advice");
    }

private:
    using Clock = std::chrono::steady_clock;
    static constexpr const char* kClearLine = "\r\x1b[K";

    bool is_due() const { return Clock::now() >= next_; }
    void print(const std::string& state) {
        fmt::print(stderr, "{}davsim: {:.30}: {}", kClearLine, kernel_, state);
        shown_ = true;
        next_ = Clock::now() + std::chrono::milliseconds(200);
    }

    std::string kernel_;
    uint32_t blocks_;
    Clock::time_point next_ = Clock::now() + std::chrono::seconds(1);
    bool shown_ = false;
};

}  // namespace davsim::host
