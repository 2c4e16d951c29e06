// Which checks watch a launch. Faults that a card would raise, and deadlocks, end a launch whatever is chosen.
#pragma once

namespace davsim::model {

struct Checks {
    static constexpr Checks all() { return {true, true, true, true, true, true, true, true, true}; }

    bool race = false;
    bool flag_misuse = false;
    bool out_of_bounds = false;
    bool uninitialized = false;
    bool queue_misuse = false;
    bool overflow = false;
    bool stale_state = false;
    bool ignored_argument = false;
    bool host_access = false;

    bool operator==(const Checks&) const = default;
};

}  // namespace davsim::model
