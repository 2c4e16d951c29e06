// ACL's calls that copy and fill memory.
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include "acl/acl_rt.h"
#include "runtime/host/device/transfer.h"

using namespace davsim::host;

namespace {

[[noreturn]] void refuse(const std::string& reason) { throw CallError(ACL_ERROR_RT_PARAM_INVALID, reason); }

void require_room(size_t room, size_t count) {
    if (count > room) refuse(fmt::format("the count of {} bytes exceeds the destination's size of {}", count, room));
}

bool is_mapped(uintptr_t address, size_t count) {
    const uintptr_t page = address - address % sysconf(_SC_PAGESIZE);
    return count <= UINTPTR_MAX - address &&
           msync(reinterpret_cast<void*>(page), address - page + count, MS_ASYNC) == 0;
}

// Where `count` bytes lie. Refuses a range that leaves the allocation in which it starts.
Transfer::End locate(const Device& device, const std::string& role, const void* pointer, size_t count) {
    require_pointer(pointer, role);
    const auto address = reinterpret_cast<uintptr_t>(pointer);
    const auto inside = [&](const davsim::model::HostBuffer& buffer, uint64_t size) -> Transfer::End {
        const uint64_t offset = address - buffer.address;
        if (offset < size && count <= size - offset) return {address, count, buffer};
        refuse(fmt::format("{}, {} bytes from offset {}, runs past the end of a {} allocation of {} bytes", role, count,
                           static_cast<int64_t>(offset), buffer.pinned ? "host" : "device", buffer.bytes));
    };

    if (const auto* allocation = device.gm.find(address))
        return inside({allocation->address, allocation->requested}, allocation->size);
    if (const auto buffer = device.pinned.find(address)) return inside(*buffer, buffer->bytes);
    if (device.gm.find_freed(address) != nullptr || !is_mapped(address, count))
        refuse(fmt::format("{} {} is in no allocation; was it freed?", role, pointer));
    return {address, count};
}

struct Direction {
    bool to_device;
    bool from_device;
};

Direction direction_of(aclrtMemcpyKind kind) {
    switch (kind) {
        case ACL_MEMCPY_HOST_TO_HOST:
        case ACL_MEMCPY_DEFAULT: return {false, false};
        case ACL_MEMCPY_HOST_TO_DEVICE:
        case ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE: return {true, false};
        case ACL_MEMCPY_DEVICE_TO_HOST: return {false, true};
        case ACL_MEMCPY_DEVICE_TO_DEVICE:
        case ACL_MEMCPY_INNER_DEVICE_TO_DEVICE:
        case ACL_MEMCPY_INTER_DEVICE_TO_DEVICE: return {true, true};
    }
    throw CallError(ACL_ERROR_INVALID_PARAM, fmt::format("{} is no kind of copy", static_cast<int>(kind)));
}

// Without `kind_is_binding`, a wrong kind is forgiven wherever the addresses leave no doubt about what was meant.
Transfer copy(const Device& device, void* to, size_t room, const void* from, size_t count, aclrtMemcpyKind kind,
              bool kind_is_binding) {
    const Direction stated = direction_of(kind);
    if (count == 0) return {.from = Transfer::End{}};
    require_room(room, count);
    const Transfer::End target = locate(device, "the destination", to, count);
    const Transfer::End source = locate(device, "the source", from, count);

    const bool reversed = stated.to_device != stated.from_device && (target.is_on_device() || source.is_on_device());
    const auto require_device = [&](std::string_view role, const void* pointer, const Transfer::End& end) {
        if (end.is_on_device() || (!kind_is_binding && (reversed || end.buffer))) return;
        refuse(fmt::format("{} {} is in no device allocation, though the kind of copy says so", role, pointer));
    };
    if (stated.to_device) require_device("the destination", to, target);
    if (stated.from_device) require_device("the source", from, source);
    return {target, source, count, 1};
}

// The bytes from the start of the first row to the end of the last.
size_t extent_of(size_t pitch, size_t width, size_t height) {
    if (height - 1 > (SIZE_MAX - width) / pitch)
        refuse(fmt::format("no memory holds {} rows of {} bytes", height, pitch));
    return (height - 1) * pitch + width;
}

void require_rows(size_t pitch, size_t width, size_t height, aclrtMemcpyKind kind) {
    constexpr size_t kWidestRow = 5'000'000, kMostRows = 5 << 20;
    if (width > pitch) {
        throw CallError(ACL_ERROR_INVALID_PARAM,
                        fmt::format("the width of {} bytes exceeds a pitch of {}", width, pitch));
    }
    if (kind != ACL_MEMCPY_HOST_TO_DEVICE && kind != ACL_MEMCPY_DEVICE_TO_HOST && kind != ACL_MEMCPY_DEVICE_TO_DEVICE &&
        kind != ACL_MEMCPY_DEFAULT)
        throw CallError(ACL_ERROR_INVALID_PARAM,
                        fmt::format("a 2-D copy cannot be of kind {}", static_cast<int>(kind)));
    if (width > kWidestRow || height > kMostRows)
        refuse(fmt::format("a 2-D copy has at most {} rows of {} bytes", kMostRows, kWidestRow));
}

// Both ends are checked whole, so a refused copy changes nothing.
Transfer copy_rows(const Device& device, void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                   size_t height, aclrtMemcpyKind kind, bool on_stream) {
    constexpr const char* kNeedsStream = "only aclrtMemcpy2dAsync copies rows within the device";
    if (width == 0 || height == 0) return {.from = Transfer::End{}};
    require_pointer(to, "the destination");
    require_pointer(from, "the source");
    require_rows(std::min(to_pitch, from_pitch), width, height, kind);
    if (!on_stream && kind == ACL_MEMCPY_DEVICE_TO_DEVICE)
        throw CallError(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, kNeedsStream);
    const bool to_device = locate(device, "the destination", to, extent_of(to_pitch, width, height)).is_on_device();
    const bool from_device = locate(device, "the source", from, extent_of(from_pitch, width, height)).is_on_device();
    if (!to_device && !from_device) refuse("neither end of the 2-D copy is in a device allocation");
    if (!on_stream && to_device && from_device) refuse(kNeedsStream);
    Transfer rows = copy(device, to, width, from, width, kind, /*kind_is_binding=*/on_stream);
    rows.to.pitch = to_pitch;
    rows.from->pitch = from_pitch;
    rows.height = height;
    return rows;
}

Transfer fill(const Device& device, void* to, size_t room, int32_t value, size_t count) {
    if (count == 0) return {};
    require_room(room, count);
    const Transfer::End target = locate(device, "the destination", to, count);
    if (!target.buffer)
        refuse(fmt::format("the destination {} is in no allocation of aclrtMalloc or aclrtMallocHost", to));
    return {target, std::nullopt, count, 1, value};
}

// `check` gives the transfer.
template <typename Check>
aclError transfer_now(std::string_view call, const Check& check) {
    return device_call(call, Refusal::LosesData, [&](Device& device) {
        device.streams.require_current_context();
        device.graphs.refuse_synchronous_transfer();
        check(device).perform_now(device, call);
    });
}

void capture_transfer(Device& device, Graph& graph, aclrtStream stream, const Transfer& transfer, std::string call) {
    if (transfer.height == 0) return;
    if (!transfer.to.buffer || (transfer.from && !transfer.from->buffer))
        refuse("a copy that is captured needs host memory from aclrtMallocHost");
    Graph::Submit submit = [&device, transfer, call](aclrtStream queue) { transfer.perform_on(device, queue, call); };
    graph.add_work(stream, std::move(call), std::move(submit));
}

template <typename Check>
aclError transfer_on(std::string_view call, aclrtStream stream, const Check& check) {
    return device_call(call, Refusal::LosesData, [&](Device& device) {
        if (const auto graph = device.graphs.capturing(device.streams.resolve(stream))) {
            capture_transfer(device, *graph, device.streams.resolve(stream), check(device), std::string(call));
        } else {
            check(device).perform_on(device, stream, call);
        }
    });
}

void require_stream_copy(aclrtMemcpyKind kind) {
    if (kind != ACL_MEMCPY_HOST_TO_HOST) return;
    throw CallError(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "a stream cannot copy within the host; use aclrtMemcpy");
}

}  // namespace

aclError aclrtMemcpy(void* to, size_t room, const void* from, size_t count, aclrtMemcpyKind kind) {
    return transfer_now(__func__, [&](const Device& device) {
        return copy(device, to, room, from, count, kind, /*kind_is_binding=*/false);
    });
}

aclError aclrtMemcpyAsync(void* to, size_t room, const void* from, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream) {
    return transfer_on(__func__, stream, [&](const Device& device) {
        require_stream_copy(kind);
        return copy(device, to, room, from, count, kind, /*kind_is_binding=*/true);
    });
}

aclError aclrtMemset(void* to, size_t room, int32_t value, size_t count) {
    return transfer_now(__func__, [&](const Device& device) { return fill(device, to, room, value, count); });
}

aclError aclrtMemsetAsync(void* to, size_t room, int32_t value, size_t count, aclrtStream stream) {
    return transfer_on(__func__, stream, [&](const Device& device) { return fill(device, to, room, value, count); });
}

aclError aclrtMemcpy2d(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                       aclrtMemcpyKind kind) {
    return transfer_now(__func__, [&](const Device& device) {
        return copy_rows(device, to, to_pitch, from, from_pitch, width, height, kind, /*on_stream=*/false);
    });
}

aclError aclrtMemcpy2dAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                            aclrtMemcpyKind kind, aclrtStream stream) {
    return transfer_on(__func__, stream, [&](const Device& device) {
        return copy_rows(device, to, to_pitch, from, from_pitch, width, height, kind, /*on_stream=*/true);
    });
}

aclError aclrtCmoAsync(void* memory, size_t size, aclrtCmoType operation, aclrtStream stream) {
    return device_call(__func__, [&](Device& device) {
        if (size == 0) throw CallError(ACL_ERROR_INVALID_PARAM, "the size is 0");
        if (!locate(device, "the memory", memory, size).is_on_device())
            refuse(fmt::format("the memory {} is in no device allocation", memory));
        if (static_cast<unsigned>(operation) > ACL_RT_CMO_TYPE_FLUSH) {
            throw CallError(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                            fmt::format("{} is no operation on the cache", static_cast<int>(operation)));
        }
        using enum davsim::model::CacheUpkeep;
        const auto upkeep = operation == ACL_RT_CMO_TYPE_PREFETCH    ? Fetch
                            : operation == ACL_RT_CMO_TYPE_WRITEBACK ? WriteBack
                                                                     : Drop;
        aclrtStream queue = device.streams.resolve(stream);
        device.log.stream_info(fmt::format("{} queues an operation on {} bytes of L2", queue, size));
        device.enqueue(queue, [&device, upkeep, address = reinterpret_cast<uint64_t>(memory), size] {
            if (device.gm.find(address) != nullptr) device.scheduler.simulator().maintain_l2(upkeep, address, size);
            return true;
        });
    });
}
