// Plain host code, built by the project's own compiler against davsim::runtime.
#include <acl/acl.h>

int main() {
    void* memory = nullptr;
    if (aclrtSetDevice(0) != ACL_SUCCESS) return 1;
    if (aclrtMalloc(&memory, 32, ACL_MEM_MALLOC_HUGE_FIRST) != ACL_SUCCESS) return 1;
    return aclrtFree(memory);
}
