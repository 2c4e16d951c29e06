#include "runtime/host/tiling/notes.h"

#include <fmt/core.h>

#include <mutex>
#include <set>

#include "runtime/host/journal/tiling_choice.h"

namespace davsim::tiling {

void note_choice(const std::string& choice) { host::journal_tiling_choice(choice); }

void warn(std::string_view call, std::string_view reason) {
    constexpr size_t kMostWarnings = 20;
    static std::mutex mutex;
    static auto& printed = *new std::set<std::string>;

    const std::string text = fmt::format("davsim: warning: {} failed: {}\n", call, reason);
    const std::scoped_lock lock(mutex);
    if (printed.size() == kMostWarnings || !printed.insert(text).second) return;
    fmt::print(stderr, "{}{}", text,
               printed.size() == kMostWarnings ? "davsim: later failures of tiling calls are not shown\n" : "");
}

}  // namespace davsim::tiling
