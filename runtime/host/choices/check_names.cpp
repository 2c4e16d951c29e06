#include "runtime/host/choices/check_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <stdexcept>

#include "runtime/host/choices/protocol.h"
#include "runtime/host/choices/text.h"

namespace davsim::host {
namespace {

using model::Checks;

struct NamedCheck {
    std::string_view name;
    bool Checks::* chosen;
};

constexpr auto kChecks = std::to_array<NamedCheck>({
    {"race", &Checks::race},
    {"flag-misuse", &Checks::flag_misuse},
    {"out-of-bounds", &Checks::out_of_bounds},
    {"uninitialized", &Checks::uninitialized},
    {"queue-misuse", &Checks::queue_misuse},
    {"overflow", &Checks::overflow},
    {"stale-state", &Checks::stale_state},
    {"ignored-argument", &Checks::ignored_argument},
    {"host-access", &Checks::host_access},
});

}  // namespace

Checks parse_checks(std::string_view list, std::string_view origin) {
    if (trimmed(list) == "all") return Checks::all();
    Checks checks;
    if (trimmed(list) == "off") return checks;
    for (const std::string_view word : split(list, ',')) {
        const auto found = std::ranges::find(kChecks, trimmed(word), &NamedCheck::name);
        if (found == kChecks.end()) {
            throw std::runtime_error(
                fmt::format("{}: '{}' is not a check; give all, off, or a comma-separated list of {}", origin,
                            trimmed(word), fmt::join(names_of(Checks::all()), ", ")));
        }
        checks.*found->chosen = true;
    }
    return checks;
}

Checks checks_from_environment() {
    const char* list = std::getenv(kChecksVariable);
    return list && *list ? parse_checks(list, kChecksVariable) : Checks::all();
}

std::vector<std::string_view> names_of(Checks checks) {
    std::vector<std::string_view> names;
    for (const NamedCheck& check : kChecks) {
        if (checks.*check.chosen) names.push_back(check.name);
    }
    return names;
}

}  // namespace davsim::host
