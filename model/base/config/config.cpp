// Typed, range-checked access to a config's figures.
#include "model/base/config/config.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

namespace davsim::model {
namespace {

const Config::Figure& require(const Config& config, std::string_view key) {
    const auto found = config.figures().find(key);
    if (found == config.figures().end()) {
        throw ConfigError("", fmt::format("config '{}' lacks the figure '{}'", config.name(), key));
    }
    return found->second;
}

[[noreturn]] void refuse(std::string_view key, const Config::Figure& figure, std::string_view expected) {
    const std::string given = std::visit([](const auto& value) { return fmt::to_string(value); }, figure.value);
    throw ConfigError(figure.origin, fmt::format("'{}' must be {}, not {}", key, expected, given));
}

// People write large limits as 1e12, which TOML reads as a float.
std::optional<int64_t> whole_number(const Config::Figure& figure) {
    if (const auto* value = std::get_if<int64_t>(&figure.value)) return *value;
    const auto* value = std::get_if<double>(&figure.value);
    if (value && std::trunc(*value) == *value && std::abs(*value) < 0x1p63) return static_cast<int64_t>(*value);
    return std::nullopt;
}

}  // namespace

int64_t Config::integer(std::string_view key, int64_t least, int64_t most) const {
    const Figure& figure = require(*this, key);
    const std::optional<int64_t> value = whole_number(figure);
    if (value && *value >= least && *value <= most) return *value;
    refuse(key, figure, fmt::format("a whole number from {} to {}", least, most));
}

double Config::number(std::string_view key, double least, double most) const {
    const Figure& figure = require(*this, key);
    std::optional<double> value;
    if (const auto* real = std::get_if<double>(&figure.value)) value = *real;
    if (const auto* whole = std::get_if<int64_t>(&figure.value)) value = static_cast<double>(*whole);
    if (value && *value >= least && *value <= most) return *value;
    refuse(key, figure, fmt::format("a number from {} to {}", least, most));
}

bool Config::flag(std::string_view key) const {
    const Figure& figure = require(*this, key);
    if (const auto* value = std::get_if<bool>(&figure.value)) return *value;
    refuse(key, figure, "true or false");
}

const std::string& Config::choice(std::string_view key, const std::vector<std::string_view>& allowed) const {
    const Figure& figure = require(*this, key);
    const auto* value = std::get_if<std::string>(&figure.value);
    if (value && std::find(allowed.begin(), allowed.end(), *value) != allowed.end()) return *value;
    refuse(key, figure, fmt::format("one of {}", fmt::join(allowed, ", ")));
}

}  // namespace davsim::model
