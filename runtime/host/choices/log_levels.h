// The words by which users choose what the log shows.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace davsim::host {

// What parse_log_levels takes.
inline constexpr const char* kLogVariable = "DAVSIM_LOG";
// A file to which the runtime appends the log, in place of standard error.
inline constexpr const char* kLogFileVariable = "DAVSIM_LOG_FILE";

enum class LogModule : uint8_t { Stream, Dispatcher, Flags, Pipe, Scalar };

inline constexpr std::array kLogModules = {LogModule::Stream, LogModule::Dispatcher, LogModule::Flags, LogModule::Pipe,
                                           LogModule::Scalar};

// Each shows all that those before it show.
enum class LogLevel : uint8_t { Off, Info, Debug, Trace };

// A level for each module; off at first.
class LogLevels {
public:
    LogLevel& operator[](LogModule module) { return levels_[static_cast<size_t>(module)]; }
    LogLevel operator[](LogModule module) const { return levels_[static_cast<size_t>(module)]; }

private:
    std::array<LogLevel, kLogModules.size()> levels_{};
};

std::string_view name_of(LogModule module);

// Takes LEVEL and MODULE=LEVEL between commas. A plain LEVEL is for the modules that the list does not name, wherever
// it stands. Throws std::invalid_argument for anything else, with a message that starts with `origin`.
LogLevels parse_log_levels(std::string_view list, std::string_view origin);

// Those that DAVSIM_LOG names, or all off.
LogLevels log_levels_from_environment();

}  // namespace davsim::host
