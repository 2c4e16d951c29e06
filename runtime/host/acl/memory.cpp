// ACL's calls that allocate and free memory.
#include <fmt/core.h>

#include "acl/acl_rt.h"
#include "runtime/host/device/device.h"

using namespace davsim::host;

namespace {

void require_request(void** memory, size_t size) {
    require_pointer(memory, "the place for the address");
    if (size == 0) throw CallError(ACL_ERROR_INVALID_PARAM, "the size is 0");
}

// Clean-up code frees what it never allocated, and that loses nothing.
Refusal refusal_to_free(const void* memory) { return memory == nullptr ? Refusal::Harmless : Refusal::LosesData; }

}  // namespace

aclError aclrtMalloc(void** memory, size_t size, aclrtMemMallocPolicy /*policy*/) {
    return device_call(__func__, [&](Device& device) {
        require_request(memory, size);
        device.streams.require_current_context();
        *memory = nullptr;
        *memory = device.allocate(size);
        if (!*memory) {
            throw CallError(ACL_ERROR_RT_MEMORY_ALLOCATION,
                            fmt::format("no room for {} more bytes in a GM of {}", size, device.settings.gm.bytes));
        }
    });
}

aclError aclrtMallocAlign32(void** memory, size_t size, aclrtMemMallocPolicy policy) {
    return aclrtMalloc(memory, size, policy);
}

// A card frees at once. davsim first runs the queued work, to learn whether that uses the memory.
aclError aclrtFree(void* memory) {
    return device_call(__func__, refusal_to_free(memory), [&, call = __func__](Device& device) {
        require_pointer(memory, "the address");
        device.scheduler.finish_all();
        if (device.release(call, memory)) return;
        throw CallError(
            ACL_ERROR_RT_PARAM_INVALID,
            fmt::format("{} is not from aclrtMalloc, or was freed already by aclrtFree or a reset", memory));
    });
}

aclError aclrtMallocHost(void** memory, size_t size) {
    return device_call(__func__, [&](Device& device) {
        require_request(memory, size);
        *memory = device.pinned.allocate(size);
        if (!*memory) throw std::bad_alloc();
    });
}

aclError aclrtFreeHost(void* memory) {
    return device_call(__func__, refusal_to_free(memory), [&, call = __func__](Device& device) {
        require_pointer(memory, "the address");
        device.scheduler.finish_all();
        const auto address = reinterpret_cast<uint64_t>(memory);
        const std::optional<davsim::model::HostBuffer> buffer = device.pinned.find(address);
        if (!buffer || buffer->address != address) {
            throw CallError(ACL_ERROR_RT_PARAM_INVALID,
                            fmt::format("{} is not from aclrtMallocHost, or was freed already", memory));
        }
        device.host_checks.frees(call, *buffer);
        device.pinned.release(*buffer);
    });
}
