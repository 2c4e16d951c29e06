// Intrinsics of the chip that the simulator lacks. A kernel that names one compiles, and running it is a finding.
#pragma once

#include <davsim/intrinsics/copy.h>
#include <davsim/issue.h>

#define DAVSIM_UNIMPLEMENTED(Result, name)                   \
    template <typename... Operands>                          \
    DAVSIM_INTRINSIC Result name(Operands...) {              \
        davsim_unsupported(nullptr, "the intrinsic " #name); \
    }

// Vector arithmetic
DAVSIM_UNIMPLEMENTED(int64_t, get_acc_val)
DAVSIM_UNIMPLEMENTED(int64_t, get_rsvd_cnt)

// Vector loads and stores
DAVSIM_UNIMPLEMENTED(void, vld)
DAVSIM_UNIMPLEMENTED(void, vlda)
DAVSIM_UNIMPLEMENTED(void, vldu)
DAVSIM_UNIMPLEMENTED(void, vst)
DAVSIM_UNIMPLEMENTED(void, vsta)
DAVSIM_UNIMPLEMENTED(void, vstu)
DAVSIM_UNIMPLEMENTED(void, vstur)
DAVSIM_UNIMPLEMENTED(void, vstar)
DAVSIM_UNIMPLEMENTED(void, vscatter)
DAVSIM_UNIMPLEMENTED(void, vgatherb)
DAVSIM_UNIMPLEMENTED(void, vgather2_bc)
DAVSIM_UNIMPLEMENTED(void, pld)
DAVSIM_UNIMPLEMENTED(void, plds)
DAVSIM_UNIMPLEMENTED(void, pst)
DAVSIM_UNIMPLEMENTED(void, psts)
DAVSIM_UNIMPLEMENTED(void, pstu)
DAVSIM_UNIMPLEMENTED(void, movvp)
DAVSIM_UNIMPLEMENTED(void, sprclr)
DAVSIM_UNIMPLEMENTED(void, sprsts)
DAVSIM_UNIMPLEMENTED(int64_t, get_ar)
DAVSIM_UNIMPLEMENTED(vector_bool, movp_b16)
DAVSIM_UNIMPLEMENTED(vector_bool, movp_b32)
DAVSIM_UNIMPLEMENTED(vector_address, vag_b8)
DAVSIM_UNIMPLEMENTED(vector_address, vag_b16)
DAVSIM_UNIMPLEMENTED(vector_address, vag_b32)

// The cube core
DAVSIM_UNIMPLEMENTED(void, broadcast_ub_to_cc)
DAVSIM_UNIMPLEMENTED(void, copy_matrix_cc_to_gm_s4)
DAVSIM_UNIMPLEMENTED(void, copy_matrix_cc_to_cbuf_s4)
DAVSIM_UNIMPLEMENTED(void, copy_matrix_cc_to_ub_s4)

// Image preprocessing
DAVSIM_UNIMPLEMENTED(void, set_aipp_spr_9)
DAVSIM_UNIMPLEMENTED(void, set_aipp_spr_18)
DAVSIM_UNIMPLEMENTED(void, set_aipp_spr_19)
DAVSIM_UNIMPLEMENTED(void, set_aipp_spr_20)
DAVSIM_UNIMPLEMENTED(void, set_aipp_spr_21)

namespace __cce_scalar {
using ::copy_ubuf_to_ubuf;
}

#undef DAVSIM_UNIMPLEMENTED

// Their options, so that calls of them compile.
enum class Spr { Ar = 74 };
inline constexpr davsim::Option<Spr::Ar> SPR_AR;

inline constexpr davsim::Option<Dist::DIST_US> US;
inline constexpr davsim::Option<Dist::DIST_DS> DS;
inline constexpr davsim::Encoded<Dist, 1> PK;
