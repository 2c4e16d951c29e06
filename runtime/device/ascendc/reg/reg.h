// AscendC::Reg: vector registers and the calls on them, for use inside a __simd_vf__ function.
#pragma once

#include <ascendc/reg/arithmetic.h>
#include <ascendc/reg/cast.h>
#include <ascendc/reg/load_store.h>
#include <ascendc/reg/masks.h>
#include <ascendc/reg/older_names.h>
#include <ascendc/reg/rearrange.h>
#include <ascendc/reg/reduce.h>
#include <ascendc/reg/registers.h>
#include <ascendc/vf_call.h>

namespace AscendC {

using ::asc_vf_call;

template <auto Function, typename... Arguments>
__aicore__ inline void VF_CALL(Arguments&&... arguments) {
    Function(arguments...);
}

}  // namespace AscendC
