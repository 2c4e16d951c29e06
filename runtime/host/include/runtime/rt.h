// The calls of the layer below ACL that host programs commonly make. They act as their aclrt namesakes do.
#pragma once

#include <stdint.h>

// NOLINTBEGIN(modernize-use-using): C programs include this too.
typedef int32_t rtError_t;
typedef void* rtStream_t;
// NOLINTEND(modernize-use-using)

static const rtError_t RT_ERROR_NONE = 0;

#ifdef __cplusplus
extern "C" {
#endif

rtError_t rtSetDevice(int32_t device);
// `priority` has no effect.
rtError_t rtStreamCreate(rtStream_t* stream, int32_t priority);
rtError_t rtStreamDestroy(rtStream_t stream);
rtError_t rtStreamSynchronize(rtStream_t stream);
// Fails, as it does on an Ascend 950.
rtError_t rtGetC2cCtrlAddr(uint64_t* address, uint32_t* bytes);

#ifdef __cplusplus
}
#endif
