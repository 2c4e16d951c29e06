// A host program in C, which skips aclInit. It succeeds if a value survives the trip to the device and back.
#include "acl/acl.h"
#include "davsim/query.h"
#include "runtime/rt.h"

int main(void) {
    const aclFloat16 sent = aclFloatToFloat16(1.5F);
    aclFloat16 received = 0;
    void* memory = NULL;
    return rtSetDevice(0) || aclrtMalloc(&memory, sizeof sent, ACL_MEM_MALLOC_HUGE_FIRST) ||
           aclrtMemcpy(memory, sizeof sent, &sent, sizeof sent, ACL_MEMCPY_HOST_TO_DEVICE) ||
           aclrtMemcpy(&received, sizeof received, memory, sizeof sent, ACL_MEMCPY_DEVICE_TO_HOST) ||
           aclrtFree(memory) || aclFinalize() || aclFloat16ToFloat(received) != 1.5F || davsim_last_cycles() != 0;
}
