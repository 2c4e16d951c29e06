// Collects a launch's findings, each with where it happened.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "davsim/encoding.h"
#include "davsim/site.h"
#include "isa/base/fault.h"
#include "model/core_id.h"
#include "model/results.h"

namespace davsim::model {

Frames frames_of(const isa::Site* site);
// The same text for the same place in the source, whichever core is there.
std::string place_of(const isa::Site* site);
FindingSite finding_site(Lane lane, const isa::Site* site, std::string note = "");
Finding finding_of(const isa::Fault& fault, std::vector<FindingSite> sites);

class Findings {
public:
    // What makes two findings the same: the rule that is broken, and where.
    struct Key {
        std::string_view rule;
        const isa::Site* first;
        const isa::Site* second = nullptr;

        auto operator<=>(const Key&) const = default;
    };

    // One that lets the launch go on. A repeat only adds to its count, so `describe` is seldom called.
    void add(const Key& key, uint64_t count, const std::function<Finding()>& describe);
    // As on a card, the first fault ends the launch.
    void stop(const isa::Fault& fault, FindingSite site);
    bool stopped() const { return stopped_; }

    // In the order that they came, except that what may be a mere symptom goes last.
    std::vector<Finding> all() const;

private:
    std::vector<Finding> findings_;
    std::map<Key, size_t> by_key_;
    std::map<std::string, size_t> by_place_;
    bool stopped_ = false;
};

}  // namespace davsim::model
