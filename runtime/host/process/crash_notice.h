// Names the running kernel if its native code crashes.
#pragma once

#include <csignal>

namespace davsim::host {

// Lives while the chip runs, on the thread that runs it, and only one may live at a time. After the message, the signal
// goes where it would have gone: to the program's own handler, or to the end of the process.
class CrashNotice {
public:
    // A fault is no crash if `repair` removes its cause.
    explicit CrashNotice(bool (*repair)(const siginfo_t&));
    CrashNotice(const CrashNotice&) = delete;
    CrashNotice& operator=(const CrashNotice&) = delete;
    ~CrashNotice();

private:
    stack_t earlier_stack_{};
};

}  // namespace davsim::host
