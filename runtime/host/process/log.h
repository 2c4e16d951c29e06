// The log that --log and --log-file ask for.
#pragma once

#include <memory>
#include <string_view>

#include "model/observers/log/event_log.h"

namespace davsim::host {

struct Log {
    // The loggers exist only if some module is on.
    bool is_on() const { return stream != nullptr; }
    void stream_info(std::string_view text) const;
    void stream_debug(std::string_view text) const;

    std::shared_ptr<spdlog::logger> stream;
    model::Loggers model;
};

// From the environment. A bad level, or a file that cannot be written, ends the process with a message.
Log load_log();

}  // namespace davsim::host
