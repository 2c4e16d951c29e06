// Matches a call's types and formats with the combinations of its definition.
#pragma once

#include <vector>

#include "runtime/host/operator/plan/call.h"

namespace davsim::op {

// Those that fit all that is settled, the closest in formats first. If none does, it refuses and names the first
// tensor that rules out the last.
std::vector<size_t> fitting_combinations(Call& call);

// Each once.
std::vector<std::string> type_names_in(const Port& port, const std::vector<size_t>& combinations);

}  // namespace davsim::op
