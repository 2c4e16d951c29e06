// Keeps each thread's last launch for davsim/query.h. The device must be locked.
#pragma once

#include <cstdint>

#include "model/base/results/launch_result.h"
#include "model/observers/checks/hosts/stream_work.h"

namespace davsim::host {

// On the thread that launches. Gives the ticket with which the result comes, perhaps on another thread.
uint64_t note_launch();
// `ended` is what a host that waits for the result is ordered after.
void note_result(uint64_t ticket, const model::LaunchResult& result, const model::StreamClock& ended);

}  // namespace davsim::host
