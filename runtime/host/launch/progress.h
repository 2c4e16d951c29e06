// One line on the terminal that shows how far a long launch has come.
#pragma once

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <string>
#include <utility>

#include "model/base/events/observer.h"

namespace davsim::host {

class Progress final : public model::Observer {
public:
    static bool is_wanted() { return isatty(STDERR_FILENO) != 0; }

    explicit Progress(const model::Launch& launch) : launch_(launch) {}
    ~Progress() override { clear(); }

    using Observer::on;
    void on(const model::BlockStarted& event) override { started_ = std::max(started_, event.block + 1); }
    void on(const model::ScalarWorks& event) override {
        if (++pauses_ % kPausesBetweenLooks == 0 && Clock::now() >= next_)
            print(fmt::format("cycle {}, {} of {} blocks started", event.cycle, started_, launch_.blocks));
    }
    void on(const model::LaunchEnded& /*event*/) override { clear(); }

    void show_analysis() {
        if (is_long_) print("trying changes, for advice");
    }

private:
    using Clock = std::chrono::steady_clock;
    static constexpr const char* kClearLine = "\r\x1b[K";
    static constexpr uint32_t kPausesBetweenLooks = 64;

    void print(const std::string& state) {
        fmt::print(stderr, "{}davsim: {:.30}: {}", kClearLine, launch_.kernel, state);
        is_long_ = shown_ = true;
        next_ = Clock::now() + std::chrono::milliseconds(200);
    }
    void clear() {
        if (std::exchange(shown_, false)) std::fputs(kClearLine, stderr);
    }

    const model::Launch& launch_;
    uint32_t started_ = 0;
    uint32_t pauses_ = 0;
    Clock::time_point next_ = Clock::now() + std::chrono::seconds(1);
    bool is_long_ = false;
    bool shown_ = false;
};

}  // namespace davsim::host
