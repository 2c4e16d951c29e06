// The runtime's hold on the process: the chip that it simulates, and the status with which it ends.
#pragma once

#include <filesystem>
#include <string>

#include "model/base/results/check_selection.h"
#include "model/base/settings/settings.h"
#include "runtime/host/choices/suppressions.h"

namespace davsim::host {

// The config that the environment names, or the default one. Throws ConfigError.
model::Config load_config();
// The chip that the environment names, or the default one. A bad config ends the process with a message.
model::Settings load_settings();
// Likewise, the checks that it names, or all.
model::Checks load_checks();
// Likewise, the suppressions that it lists.
Suppressions load_suppressions();

// The top of the tree that holds this library.
const std::filesystem::path& installation();

// The innermost of these frames that the user wrote, or else the outermost. There must be one.
const model::Frame& own_frame(const model::Frames& frames);

// Prints the reason and ends the process with kExitBadInput.
[[noreturn]] void refuse_to_go_on(const std::string& reason);

// Makes the process end with kExitFindings, whatever main returns: many programs ignore a stream's status.
void fail_at_exit();
// The same, at once.
[[noreturn]] void end_with_findings();
// Takes fail_at_exit back. False if it had not been called.
bool pardon_findings();

}  // namespace davsim::host
