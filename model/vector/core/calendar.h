// What is due in each of the coming cycles.
#pragma once

#include <array>
#include <cstdint>

#include "model/base/chip/cycles.h"
#include "model/base/settings/instruction_timings.h"
#include "model/vector/core/snapshot.h"

namespace davsim::model {

inline constexpr uint32_t kNobody = UINT32_MAX;

// What an instruction must get before it is dispatched, and gives back later.
struct Resources {
    int32_t vectors = 0;
    int32_t predicates = 0;
    int32_t shared_entries = 0;
    int32_t load_entries = 0;

    void add_to(Snapshot& snapshot) const {
        for (const int32_t count : {vectors, predicates, shared_entries, load_entries}) snapshot.add(count);
    }
};

class Calendar {
public:
    struct Day {
        Resources freed;
        uint32_t first_woken = kNobody;  // the head of a list that runs through the instructions
        bool used = false;
    };

    // For adding to. `cycle` must be later than the last one taken.
    Day& at(Cycles cycle) {
        Day& day = days_[cycle % kDays];
        used_days_ += day.used ? 0 : 1;
        day.used = true;
        return day;
    }

    bool empty() const { return used_days_ == 0; }
    bool has(Cycles cycle) const { return days_[cycle % kDays].used; }

    Day take(Cycles cycle) {
        const Day day = days_[cycle % kDays];
        days_[cycle % kDays] = {};
        --used_days_;
        return day;
    }

    // Calls `visit(cycle, day)` for the days that are used. None may be earlier than `now`.
    template <typename Visit>
    void for_each_day(Cycles now, Visit visit) const {
        for (uint32_t seen = 0; seen < used_days_; ++seen, ++now) {
            while (!has(now)) ++now;
            visit(now, days_[now % kDays]);
        }
    }

private:
    // Nothing is due later than a latency plus the cycles of two registers' rows of 8 bytes in one bank, or than
    // three figures of a barrier and those cycles.
    static constexpr uint32_t kDays = 256;
    static_assert(kDays > 2 * kLongestDelay && kDays > kLongestDelay + 2 * isa::kRegisterBytes / 8);

    std::array<Day, kDays> days_{};
    uint32_t used_days_ = 0;
};

}  // namespace davsim::model
