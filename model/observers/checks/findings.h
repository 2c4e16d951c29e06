// Collects what the checks find in one launch.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/base/results/finding.h"

namespace davsim::model {

class Findings {
public:
    // What makes two findings the same: the rule that is broken, and where.
    struct Key {
        std::string_view rule;
        const isa::Site* first;
        const isa::Site* second = nullptr;

        auto operator<=>(const Key&) const = default;
    };

    // A repeat only adds to its count, so `describe` is seldom called.
    void add(const Key& key, uint64_t count, const std::function<Finding()>& describe);

    // For a mistake that counts only if it does harm. Gives its number, from 0, for `confirm`.
    uint32_t hold(const Key& key, const std::function<Finding()>& describe);
    uint32_t held() const { return held_.size(); }
    void confirm(uint32_t number, PipeId pipe, const isa::Site* site, const char* harm);

    // In the order that they came, except that what may be a mere symptom goes last.
    std::vector<Finding> all() const;

private:
    std::vector<Finding> findings_;
    std::map<Key, size_t> by_key_;
    std::map<std::string, size_t> by_source_;
    std::vector<std::pair<Key, Finding>> held_;
    std::map<Key, uint32_t> held_numbers_;
};

}  // namespace davsim::model
