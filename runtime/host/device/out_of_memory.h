// What happens when the host cannot give davsim more memory.
#pragma once

namespace davsim::host {

// From now on, a `new` that fails while its thread has the device locked ends the process with a finding: it may be
// anywhere in the model, so nothing can be trusted to go on. The program's own failures stay its own.
void catch_out_of_memory();

}  // namespace davsim::host
