// Hands results to the `davsim run` that started this process. Without one, these do nothing.
#pragma once

#include <map>
#include <span>
#include <string>

#include "model/observers/origins/value_trace.h"
#include "model/observers/profile/profile.h"
#include "runtime/host/choices/suppressions.h"

namespace davsim::host {

// Where each kernel library that a kernel was built with came from, by the library's name.
using Libraries = std::map<std::string, std::string>;

void journal_queued(const std::string& kernel);
void journal_start(const std::string& kernel);
void journal_launch(const model::LaunchReport& launch, const Libraries& libraries,
                    std::span<const model::ValueTrace> traces, const Suppressions& suppressions);
// For a finding that belongs to no launch.
void journal_finding(const model::Finding& finding, const Suppressions& suppressions);

}  // namespace davsim::host
