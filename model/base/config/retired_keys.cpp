#include "model/base/config/retired_keys.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace davsim::model {
namespace {

constexpr const char* kDecodeWindow = "vector.dispatch.decode_window";
constexpr const char* kWidth = "vector.dispatch.width";
constexpr const char* kVectors = "vector.registers.vectors";
constexpr const char* kStaleVectors = "vector.registers.stale_vectors";
constexpr const char* kUsableVectors = "vector.registers.usable_vectors";
constexpr const char* kSecondThread = "run.second_thread";
constexpr const char* kHostThreads = "run.host_threads";

// As they were.
constexpr int64_t kDefaultVectors = 68, kDefaultStaleVectors = 12, kMost = 4096;

// -1 for anything but a whole number from 0 to kMost.
int64_t count_in(const Config::Figure& figure) {
    const auto* whole = std::get_if<int64_t>(&figure.value);
    const auto* real = std::get_if<double>(&figure.value);
    const double value = whole != nullptr ? static_cast<double>(*whole) : real != nullptr ? *real : -1;
    if (std::isnan(value) || value < 0 || value > kMost) return -1;
    const auto count = static_cast<int64_t>(value);
    return static_cast<double>(count) == value ? count : -1;
}

void derive(Config::Figure& figure, int64_t value, const Config::Figure& cause) {
    figure = {value, figure.unit, cause.basis, cause.origin, cause.source};
}

}  // namespace

bool RetiredKeys::take(const std::string& key, const Config::Figure& figure) {
    if (key == kUsableVectors) {
        taken_.erase(kVectors);
        taken_.erase(kStaleVectors);
    }
    if (key == kHostThreads) taken_.erase(kSecondThread);
    if (key == kSecondThread) {
        if (!std::holds_alternative<bool>(figure.value))
            throw ConfigError(figure.origin, fmt::format("'{}' must be true or false", key));
        taken_[key] = figure;
        return true;
    }
    if (key != kDecodeWindow && key != kVectors && key != kStaleVectors) return false;
    const int64_t least = key == kStaleVectors ? 0 : 1;
    if (count_in(figure) < least)
        throw ConfigError(figure.origin, fmt::format("'{}' must be a whole number from {} to {}", key, least, kMost));
    taken_[key] = figure;
    return true;
}

void RetiredKeys::apply(Figures& figures) const {
    const auto second = taken_.find(kSecondThread);
    const auto threads = figures.find(kHostThreads);
    if (second != taken_.end() && threads != figures.end())
        derive(threads->second, std::get<bool>(second->second.value) ? 0 : 1, second->second);

    const auto window = taken_.find(kDecodeWindow);
    const auto width = figures.find(kWidth);
    if (window != taken_.end() && width != figures.end() && count_in(window->second) < count_in(width->second))
        derive(width->second, count_in(window->second), window->second);

    const auto vectors = taken_.find(kVectors), stale = taken_.find(kStaleVectors);
    const auto usable = figures.find(kUsableVectors);
    if (usable == figures.end() || (vectors == taken_.end() && stale == taken_.end())) return;
    const int64_t all = vectors != taken_.end() ? count_in(vectors->second) : kDefaultVectors;
    const int64_t lost = stale != taken_.end() ? count_in(stale->second) : kDefaultStaleVectors;
    derive(usable->second, std::max<int64_t>(0, all - lost), (vectors != taken_.end() ? vectors : stale)->second);
}

}  // namespace davsim::model
