// ACL graphs: the work of some streams, captured once and executed any number of times.
#pragma once

#include "acl/acl_base.h"

// NOLINTBEGIN(modernize-use-using): C programs include this too.
typedef void* aclmdlRI;

// Whose synchronous copies and fills a capture forbids: every thread's, its own thread's, or none.
typedef enum aclmdlRICaptureMode {
    ACL_MODEL_RI_CAPTURE_MODE_GLOBAL,
    ACL_MODEL_RI_CAPTURE_MODE_THREAD_LOCAL,
    ACL_MODEL_RI_CAPTURE_MODE_RELAXED
} aclmdlRICaptureMode;

typedef enum aclmdlRICaptureStatus {
    ACL_MODEL_RI_CAPTURE_STATUS_NONE,
    ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE,
    ACL_MODEL_RI_CAPTURE_STATUS_INVALIDATED
} aclmdlRICaptureStatus;
// NOLINTEND(modernize-use-using)

#define ACL_MDLRI_DEBUG_JSON_PRINT_SUMMARY 0x0U

#ifdef __cplusplus
extern "C" {
#endif

// From here on the stream's work is kept and not run. So is that of a stream that waits for one of its events.
aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode mode);
// `graph` may be null.
aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus* status, aclmdlRI* graph);
// The stream must have waited for the work of all others that joined the capture.
aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI* graph);
aclError aclmdlRIExecuteAsync(aclmdlRI graph, aclrtStream stream);
// Writes the tasks in the trace format that chrome://tracing reads.
aclError aclmdlRIDebugJsonPrint(aclmdlRI graph, const char* path, uint32_t flags);
aclError aclmdlRIDestroy(aclmdlRI graph);

#ifdef __cplusplus
}
#endif
