#include "runtime/host/choices/log_levels.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <span>
#include <stdexcept>

#include "runtime/host/choices/text.h"

namespace davsim::host {
namespace {

// In the order of their enums.
constexpr std::array<std::string_view, kLogModules.size()> kModuleNames = {"stream", "dispatcher", "flags", "pipe",
                                                                           "scalar"};
constexpr std::array<std::string_view, 4> kLevelNames = {"off", "info", "debug", "trace"};

template <typename Enum>
Enum named(std::string_view word, std::span<const std::string_view> names, std::string_view noun,
           std::string_view origin) {
    const auto found = std::ranges::find(names, trimmed(word));
    if (found != names.end()) return static_cast<Enum>(found - names.begin());
    throw std::invalid_argument(
        fmt::format("{}: '{}' is not a {}; give LEVEL or MODULE=LEVEL, or several between commas. The levels are {}, "
                    "and the modules {}",
                    origin, trimmed(word), noun, fmt::join(kLevelNames, ", "), fmt::join(kModuleNames, ", ")));
}

}  // namespace

std::string_view name_of(LogModule module) { return kModuleNames[static_cast<size_t>(module)]; }

LogLevels parse_log_levels(std::string_view list, std::string_view origin) {
    LogLevel others = LogLevel::Off;
    std::map<LogModule, LogLevel> own;
    for (const std::string_view item : split(list, ',')) {
        if (const size_t equals = item.find('='); equals == item.npos) {
            others = named<LogLevel>(item, kLevelNames, "level", origin);
        } else {
            const auto module = named<LogModule>(item.substr(0, equals), kModuleNames, "module", origin);
            own[module] = named<LogLevel>(item.substr(equals + 1), kLevelNames, "level", origin);
        }
    }
    LogLevels levels;
    for (const LogModule module : kLogModules) levels[module] = own.contains(module) ? own[module] : others;
    return levels;
}

LogLevels log_levels_from_environment() {
    const char* list = std::getenv(kLogVariable);
    return list && *list ? parse_log_levels(list, kLogVariable) : LogLevels();
}

}  // namespace davsim::host
