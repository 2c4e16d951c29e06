#include "model/observers/advice/places.h"

#include <fmt/core.h>

#include <cstring>

#include "model/base/results/frames.h"
#include "model/base/results/library_code.h"
#include "model/observers/advice/retimer.h"

namespace davsim::model {
namespace {

bool is_one_line(const isa::Site& one, const isa::Site& other) {
    return one.line == other.line && std::strcmp(one.file, other.file) == 0;
}

// Without its scope and its template arguments.
std::string_view plain_name(std::string_view function) {
    function = function.substr(0, function.find_first_of("<("));
    return function.substr(function.rfind(':') + 1);
}

template <typename Test>
bool any_library_frame(const isa::Site* site, Test test) {
    for (const isa::Site* own = own_site(site); site != own; site = site->caller) {
        if (test(*site)) return true;
    }
    return false;
}

}  // namespace

const isa::Site* own_site(const isa::Site* site) {
    while (site != nullptr && site->caller != nullptr && is_library_file(site->file)) site = site->caller;
    return site;
}

std::string_view library_call(const isa::Site* site) {
    std::string_view name;
    for (const isa::Site* own = own_site(site); site != own; site = site->caller) name = site->function;
    return plain_name(name);
}

bool is_in_matmul(const isa::Site* site) {
    return any_library_frame(
        site, [](const isa::Site& frame) { return std::strstr(frame.file, "/detail/matmul/") != nullptr; });
}

bool is_own_synchronisation(const isa::Site* site) {
    constexpr std::array<std::string_view, 6> kCalls{"",     "WaitFlag",  "PipeBarrier",
                                                     "Wait", "wait_flag", "pipe_barrier"};
    const std::string_view call = library_call(site);
    // PTO's operations pass the events that they are given to TSYNC.
    return std::ranges::count(kCalls, call) > 0 || call.starts_with("asc_sync") ||
           any_library_frame(site, [](const isa::Site& frame) { return plain_name(frame.function) == "TSYNC"; });
}

std::string line_key(const isa::Site* site) {
    const isa::Site* own = own_site(site);
    return own != nullptr ? fmt::format("{}:{}", own->file, own->line) : "";
}

std::string name_of_line(const isa::Site* site, const isa::Site* from) {
    const isa::Site* own = own_site(site);
    if (std::strcmp(own->file, own_site(from)->file) == 0) return fmt::format("line {}", own->line);
    return fmt::format("{}:{}", std::filesystem::path(own->file).filename().string(), own->line);
}

Callers::Callers(const Script& script) {
    for_each_command(script, [&](const Command& command) { add(command.site); });
}

void Callers::add(const isa::Site* site) {
    if (site != nullptr && seen_.insert(site).second) by_line_.emplace(line_key(site), own_site(site));
}

const isa::Site* Callers::telling_frame(const isa::Site* site) const {
    const isa::Site* const own = own_site(site);
    const isa::Site* telling = own;
    size_t furthest = 0;
    for (auto [way, end] = by_line_.equal_range(line_key(site)); way != end; ++way) {
        const isa::Site *ours = own, *other = way->second;
        size_t depth = 0;
        for (; ours != nullptr && other != nullptr && is_one_line(*ours, *other); ++depth) {
            ours = ours->caller;
            other = other->caller;
        }
        if (ours == nullptr || depth <= furthest) continue;
        furthest = depth;
        telling = own_site(ours);
    }
    return telling;
}

}  // namespace davsim::model
