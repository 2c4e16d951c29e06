// Collects a launch's findings, each with where it happened.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "davsim/encoding.h"
#include "davsim/site.h"
#include "isa/fault.h"
#include "model/core_id.h"
#include "model/results.h"

namespace davsim::model {

std::string_view name_of(isa::Pipe pipe);
Frames frames_of(const isa::Site* site);
FindingSite finding_site(CoreId core, isa::Pipe pipe, const isa::Site* site, std::string note = "");
Finding finding_of(const isa::Fault& fault, std::vector<FindingSite> sites);

class Findings {
public:
    // As on a card, the first fault ends the launch.
    void stop(const isa::Fault& fault, FindingSite site);
    bool stopped() const { return stopped_; }

    const std::vector<Finding>& all() const { return findings_; }

private:
    std::vector<Finding> findings_;
    bool stopped_ = false;
};

}  // namespace davsim::model
