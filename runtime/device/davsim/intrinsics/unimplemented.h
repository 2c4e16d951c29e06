// Intrinsics that the simulator lacks. A kernel that names one compiles, and running it is a finding that says why.
#pragma once

#include <davsim/intrinsics/issue.h>

#define DAVSIM_UNIMPLEMENTED(Result, name, reason)                       \
    template <typename... Operands>                                      \
    DAVSIM_INTRINSIC Result name(Operands...) {                          \
        davsim_unsupported(nullptr, "the intrinsic " #name ": " reason); \
    }

DAVSIM_UNIMPLEMENTED(int64_t, get_status, "no record is kept of overflow, underflow and NaN operands")

// The vendor's headers name these for every chip, but its manual gives them no meaning on this one.
DAVSIM_UNIMPLEMENTED(int64_t, get_acc_val, "on this chip, use GetReduceRepeatSumSpr<T>() with its template argument")
DAVSIM_UNIMPLEMENTED(int64_t, get_rsvd_cnt, "on this chip, GatherMask gives the count in its last argument")
DAVSIM_UNIMPLEMENTED(void, broadcast_ub_to_cc, "this chip has no path from UB to L0C; use the bias table")
DAVSIM_UNIMPLEMENTED(void, set_aipp_spr_9, "on this chip, use SetAippFunctions")
DAVSIM_UNIMPLEMENTED(void, set_aipp_spr_18, "on this chip, use SetAippFunctions")
DAVSIM_UNIMPLEMENTED(void, set_aipp_spr_19, "on this chip, use SetAippFunctions")
DAVSIM_UNIMPLEMENTED(void, set_aipp_spr_20, "on this chip, use SetAippFunctions")
DAVSIM_UNIMPLEMENTED(void, set_aipp_spr_21, "on this chip, use SetAippFunctions")

#undef DAVSIM_UNIMPLEMENTED
