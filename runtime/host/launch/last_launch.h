// Keeps each thread's last launch for davsim/query.h. The device must be locked.
#pragma once

#include <cstdint>

#include "model/base/results/launch_result.h"

namespace davsim::host {

// On the thread that launches. Gives the ticket with which the result comes, perhaps on another thread.
uint64_t note_launch();
void note_result(uint64_t ticket, const model::LaunchResult& result);

}  // namespace davsim::host
