// The observers that `davsim run --watch` and `--gdb` ask for. Without those options these add none.
#pragma once

#include "model/observers/launch_watch.h"

namespace davsim::host {

void add_line_watches(model::LaunchWatch& observers, const model::GlobalMemory& gm, const model::Launch& launch);
void add_debugger_aid(model::LaunchWatch& observers, model::GlobalMemory& gm);

}  // namespace davsim::host
