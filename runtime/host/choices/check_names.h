// The words by which users choose checks.
#pragma once

#include <string_view>
#include <vector>

#include "model/base/results/check_selection.h"

namespace davsim::host {

// Takes `all`, `off`, or names between commas. Throws for any other word, with a message that starts with `origin`.
model::Checks parse_checks(std::string_view list, std::string_view origin);

// Those that DAVSIM_CHECKS names, or all.
model::Checks checks_from_environment();

std::vector<std::string_view> names_of(model::Checks checks);

}  // namespace davsim::host
