// Pipes run behind the scalar unit, and to wait for them would change the cycles. So a copy of the process waits.
#pragma once

#include <functional>
#include <optional>
#include <string>

namespace davsim::host {

// Runs `look` in such a copy, which has no files open and no other thread. Gives nothing if it fails there.
std::optional<std::string> look_ahead(const std::function<std::string()>& look);

// Ends the process if it is such a copy, which must never get back to the host's code.
void stop_looking_ahead();

}  // namespace davsim::host
