// Lets a host program ask where an element of a kernel's output comes from. Usable from C and C++.
#pragma once

#include "acl/acl_base.h"

#ifdef __cplusplus
extern "C" {
#endif

// Applies to the next launch of the calling thread. When that has completed, davsim prints each instruction that had a
// part in element `index` of the device memory at `tensor`. It may be called for several elements.
aclError davsim_trace(const void* tensor, aclDataType type, uint64_t index);

#ifdef __cplusplus
}
#endif
