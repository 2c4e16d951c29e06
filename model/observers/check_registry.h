// Every check that there is.
#pragma once

#include <memory>
#include <vector>

#include "model/base/results/check_selection.h"
#include "model/observers/checks/check.h"

namespace davsim::model {

struct RegisteredCheck {
    bool Checks::* chosen_by;
    std::unique_ptr<Check> check;
    bool Checks::* also_chosen_by = chosen_by;  // for one that makes findings of two kinds
};

// For one device, in the order that they are told of events.
std::vector<RegisteredCheck> make_checks();

}  // namespace davsim::model
