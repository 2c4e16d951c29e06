// The runtime's hold on the process: the chip that it simulates, and the status with which it ends.
#pragma once

#include <filesystem>
#include <string>

#include "model/checks/selection.h"
#include "model/settings.h"
#include "runtime/host/suppressions.h"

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

// Prints the reason and ends the process with kExitBadInput.
[[noreturn]] void refuse_to_go_on(const std::string& reason);

// Makes the process end with kExitFindings, whatever main returns: many programs ignore a stream's status.
void fail_at_exit();

}  // namespace davsim::host
