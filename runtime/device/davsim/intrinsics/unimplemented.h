// Intrinsics of the chip that the simulator lacks. A kernel that names one compiles, and running it is a finding.
#pragma once

#include <davsim/intrinsics/copy.h>
#include <davsim/intrinsics/issue.h>

#define DAVSIM_UNIMPLEMENTED(Result, name)                   \
    template <typename... Operands>                          \
    DAVSIM_INTRINSIC Result name(Operands...) {              \
        davsim_unsupported(nullptr, "the intrinsic " #name); \
    }

// Vector arithmetic
DAVSIM_UNIMPLEMENTED(int64_t, get_acc_val)
DAVSIM_UNIMPLEMENTED(int64_t, get_rsvd_cnt)

// The state of the system
DAVSIM_UNIMPLEMENTED(int64_t, get_smmu_tag_ver)
DAVSIM_UNIMPLEMENTED(int64_t, get_stack_phy_base)
DAVSIM_UNIMPLEMENTED(int64_t, get_status)
DAVSIM_UNIMPLEMENTED(int64_t, get_sys_va_base)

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
