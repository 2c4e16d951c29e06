// Names the running kernel if its native code crashes.
#pragma once

#include <csignal>
#include <string>

#include "davsim/launch.h"

namespace davsim::host {

// Lives for one launch, on the launching thread, and only one may live at a time. After the message, the signal goes
// where it would have gone: to the program's own handler, or to the end of the process.
class CrashNotice {
public:
    explicit CrashNotice(const Kernel& kernel);
    CrashNotice(const CrashNotice&) = delete;
    CrashNotice& operator=(const CrashNotice&) = delete;
    ~CrashNotice();

private:
    // Written beforehand, since a signal handler may not allocate.
    std::string opening_;
    stack_t earlier_stack_{};
};

}  // namespace davsim::host
