// Collects what the checks find in one launch.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/base/results/finding.h"
#include "model/observers/checks/access_times.h"

namespace davsim::model {

struct TimedFinding {
    Finding finding;
    std::map<size_t, Execution> executions = {};  // by index into its sites
};

class Findings {
public:
    // What makes two findings the same: the rule that is broken, and where.
    struct Key {
        std::string_view rule;
        const isa::Site* first;
        const isa::Site* second = nullptr;

        auto operator<=>(const Key&) const = default;
    };

    // The access that a site stands for, as the race check numbers them.
    struct Occasion {
        PipeId pipe;
        uint32_t epoch;
    };
    using Occasions = std::array<Occasion, 2>;

    // A repeat only adds to its count, so `describe` is seldom called.
    void add(const Key& key, uint64_t count, const std::function<Finding()>& describe);
    void add(const Key& key, const Occasions& occasions, uint64_t count, const std::function<Finding()>& describe);

    // For a mistake that counts only if it does harm. Gives its number, from 0, for `confirm`.
    uint32_t hold(const Key& key, const std::function<Finding()>& describe);
    uint32_t held() const { return held_.size(); }
    void confirm(uint32_t number, PipeId pipe, const isa::Site* site, const char* harm);

    // In the order that they came, except that what may be a mere symptom goes last.
    std::vector<Finding> all() const;

    // For a timeline. The race check fills `times`, which is null until it is asked for.
    void keep_times() { times_.emplace(); }
    AccessTimes* times() { return times_ ? &*times_ : nullptr; }
    // The first that came with occasions, each as it first happened.
    std::vector<TimedFinding> timed(size_t most) const;

private:
    std::vector<Finding> findings_;
    std::map<Key, size_t> by_key_;
    std::map<std::string, size_t> by_source_;
    std::vector<std::pair<Key, Finding>> held_;
    std::map<Key, uint32_t> held_numbers_;
    std::map<size_t, Occasions> occasions_;  // by index into `findings_`
    std::optional<AccessTimes> times_;
};

}  // namespace davsim::model
