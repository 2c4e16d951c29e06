// The requests behind davsim.formats and davsim.testing. Each names a "type" as a case would.
#pragma once

#include "tools/worker/channel.h"

namespace davsim::worker {

// Answers with the type's own "name" and its "bits".
void describe_type(const Request& request, const Channel& channel);

// From doubles to packed codes. With "strict", a value that a case would refuse is refused.
void encode(const Request& request, const Channel& channel);

// From "count" packed codes to floats.
void decode(const Request& request, const Channel& channel);

// Takes what was computed and what is expected, their "shape", and a "tolerance" with the keys of a case's argument.
void compare(Request& request, const Channel& channel);

}  // namespace davsim::worker
