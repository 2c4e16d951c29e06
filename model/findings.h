// Turns faults into findings that say where they happened.
#pragma once

#include <string>
#include <string_view>

#include "davsim/encoding.h"
#include "davsim/site.h"
#include "isa/fault.h"
#include "model/results.h"

namespace davsim::model {

std::string_view name_of(isa::Pipe pipe);
Frames frames_of(const isa::Site* site);
FindingSite finding_site(const std::string& core, isa::Pipe pipe, const isa::Site* site, std::string note = "");
Finding finding_of(const isa::Fault& fault, std::vector<FindingSite> sites);

}  // namespace davsim::model
