// The forms of vcvt that have s64 on one side.
#pragma once

#include "isa/vector/semantics/call.h"

namespace davsim::isa {

void convert_s32_to_s64(const Call& call);
void convert_f32_to_s64(const Call& call);
void convert_s64_to_s32(const Call& call);
void convert_s64_to_f32(const Call& call);

}  // namespace davsim::isa
