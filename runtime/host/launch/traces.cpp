#include "runtime/host/launch/traces.h"

#include <map>
#include <thread>

#include "davsim/trace.h"
#include "isa/formats/types.h"
#include "runtime/host/device/device.h"

namespace davsim::host {
namespace {

// Under the device's lock. A thread_local would be gone before a global's destructor could launch.
std::map<std::thread::id, model::TraceRequest>& trace_requests() {
    static auto& all = *new std::map<std::thread::id, model::TraceRequest>;
    return all;
}

isa::Type element_type_of(aclDataType type) {
    using enum isa::Type;
    switch (type) {
        case ACL_BOOL:
        case ACL_UINT8: return U8;
        case ACL_INT8: return S8;
        case ACL_UINT16: return U16;
        case ACL_INT16: return S16;
        case ACL_UINT32: return U32;
        case ACL_INT32: return S32;
        case ACL_UINT64: return U64;
        case ACL_INT64: return S64;
        case ACL_INT4: return S4;
        case ACL_FLOAT16: return F16;
        case ACL_BF16: return BF16;
        case ACL_FLOAT: return F32;
        case ACL_HIFLOAT8: return HiF8;
        case ACL_FLOAT8_E4M3FN: return E4M3;
        case ACL_FLOAT8_E5M2: return E5M2;
        case ACL_FLOAT8_E8M0: return E8M0;
        case ACL_FLOAT4_E2M1: return E2M1;
        case ACL_FLOAT4_E1M2: return E1M2;
        default:
            throw CallError(ACL_ERROR_INVALID_PARAM,
                            fmt::format("the chip has no elements of type {}", static_cast<int>(type)));
    }
}

}  // namespace

void trace_next_launch(model::TraceRequest request) {
    const Device::Lock lock;
    trace_requests()[std::this_thread::get_id()] = std::move(request);
}

model::TraceRequest take_trace_request() {
    auto request = trace_requests().extract(std::this_thread::get_id());
    return request ? std::move(request.mapped()) : model::TraceRequest{};
}

}  // namespace davsim::host

aclError davsim_trace(const void* tensor, aclDataType type, uint64_t index) {
    using namespace davsim;
    return host::device_call(__func__, [&](const host::Device& device) {
        const isa::Type element = host::element_type_of(type);
        const auto first = reinterpret_cast<uint64_t>(tensor);
        const model::GlobalMemory::Allocation* whole = device.gm.find(first);
        if (whole == nullptr || !whole->holds(first, 1))
            throw host::CallError(ACL_ERROR_RT_PARAM_INVALID, "the tensor is not in memory from aclrtMalloc");
        if (first % isa::bytes_of(element) != 0)
            throw host::CallError(ACL_ERROR_RT_PARAM_INVALID, "the tensor is not aligned to its elements");
        const uint64_t bits = isa::bits_of(element), end = std::max(first, whole->address + whole->requested);
        if (const uint64_t count = (end - first) * 8 / bits; index >= count) {
            throw host::CallError(
                ACL_ERROR_RT_PARAM_INVALID,
                fmt::format("the index is {}, and the allocation ends after {} elements", index, count));
        }
        host::trace_requests()[std::this_thread::get_id()].elements.push_back(
            {first + index * bits / 8, element, index * bits % 8 != 0});
    });
}
