// ACL's calls that allocate, copy and fill memory.
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "acl/acl_rt.h"
#include "runtime/host/device/device.h"

using namespace davsim::host;

namespace {

constexpr size_t kHostAlignment = 64;

// Pageable is any memory that ACL did not allocate, and so also what a stale or wild device pointer looks like.
enum class Side { Device, Pinned, Pageable };

[[noreturn]] void refuse(const std::string& reason) { throw CallError(ACL_ERROR_RT_PARAM_INVALID, reason); }

void require_request(void** memory, size_t size) {
    require_pointer(memory, "the place for the address");
    if (size == 0) throw CallError(ACL_ERROR_INVALID_PARAM, "the size is 0");
}

void require_room(size_t room, size_t count) {
    if (count > room) refuse(fmt::format("the count of {} bytes exceeds the destination's size of {}", count, room));
}

bool is_mapped(uintptr_t address, size_t count) {
    const uintptr_t page = address - address % sysconf(_SC_PAGESIZE);
    return count <= UINTPTR_MAX - address &&
           msync(reinterpret_cast<void*>(page), address - page + count, MS_ASYNC) == 0;
}

// Where `count` bytes lie. Refuses a range that leaves the allocation in which it starts.
Side locate(const Device& device, const std::string& role, const void* pointer, size_t count) {
    require_pointer(pointer, role);
    const auto address = reinterpret_cast<uintptr_t>(pointer);
    const auto require_inside = [&](std::string_view side, uint64_t start, uint64_t size, uint64_t requested) {
        if (count <= size - (address - start)) return;
        refuse(fmt::format("{}, {} bytes from offset {}, runs past the end of a {} allocation of {} bytes", role, count,
                           address - start, side, requested));
    };

    if (const auto* allocation = device.gm.find(address)) {
        require_inside("device", allocation->address, allocation->size, allocation->requested);
        return Side::Device;
    }
    if (auto after = device.host_allocations.upper_bound(address); after != device.host_allocations.begin()) {
        if (const auto [start, size] = *--after; address - start < size) {
            require_inside("host", start, size, size);
            return Side::Pinned;
        }
    }
    if (!is_mapped(address, count)) refuse(fmt::format("{} {} is in no allocation; was it freed?", role, pointer));
    return Side::Pageable;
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

// A copy or a fill that has been checked.
struct Transfer {
    std::string_view name;
    size_t bytes = 0;
    bool pageable = false;  // the program may reuse such memory as soon as the call returns
    std::function<void()> perform = [] {};
};

void note_write(const Device& device, const void* to, size_t count) {
    device.tell(davsim::model::HostWrote{reinterpret_cast<uint64_t>(to), count});
}

// Without `kind_is_binding`, a wrong kind is forgiven wherever the addresses leave no doubt about what was meant.
Transfer copy(const Device& device, void* to, size_t room, const void* from, size_t count, aclrtMemcpyKind kind,
              bool kind_is_binding) {
    const Direction stated = direction_of(kind);
    if (count == 0) return {"copy"};
    require_room(room, count);
    const Side target = locate(device, "the destination", to, count);
    const Side source = locate(device, "the source", from, count);

    const bool reversed = stated.to_device != stated.from_device && (target == Side::Device || source == Side::Device);
    const auto require_device = [&](std::string_view role, const void* pointer, Side side) {
        if (side == Side::Device || (!kind_is_binding && (reversed || side == Side::Pinned))) return;
        refuse(fmt::format("{} {} is in no device allocation, though the kind of copy says so", role, pointer));
    };
    if (stated.to_device) require_device("the destination", to, target);
    if (stated.from_device) require_device("the source", from, source);
    return {"copy", count, target == Side::Pageable || source == Side::Pageable, [=, &device] {
                std::memmove(to, from, count);
                note_write(device, to, count);
            }};
}

// The bytes from the start of the first row to the end of the last.
size_t extent_of(size_t pitch, size_t width, size_t height) {
    if (width > pitch) refuse(fmt::format("the width of {} bytes exceeds a pitch of {}", width, pitch));
    if (height - 1 > (SIZE_MAX - width) / pitch)
        refuse(fmt::format("no memory holds {} rows of {} bytes", height, pitch));
    return (height - 1) * pitch + width;
}

// Both ends are checked whole, so a refused copy changes nothing.
Transfer copy_rows(const Device& device, void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                   size_t height, aclrtMemcpyKind kind, bool kind_is_binding) {
    if (width == 0 || height == 0) return {"copy"};
    locate(device, "the destination", to, extent_of(to_pitch, width, height));
    locate(device, "the source", from, extent_of(from_pitch, width, height));
    const bool pageable = copy(device, to, width, from, width, kind, kind_is_binding).pageable;
    return {"copy", width * height, pageable, [=, &device] {
                for (size_t row = 0; row < height; ++row) {
                    char* const target = static_cast<char*>(to) + row * to_pitch;
                    std::memmove(target, static_cast<const char*>(from) + row * from_pitch, width);
                    note_write(device, target, width);
                }
            }};
}

Transfer fill(const Device& device, void* to, size_t room, int32_t value, size_t count) {
    if (count == 0) return {"fill"};
    require_room(room, count);
    if (locate(device, "the destination", to, count) == Side::Pageable) {
        refuse(fmt::format("the destination {} is in no allocation of aclrtMalloc or aclrtMallocHost", to));
    }
    return {"fill", count, false, [=, &device] {
                std::memset(to, value, count);
                note_write(device, to, count);
            }};
}

// It comes after all that was submitted before it, which a card does not promise.
void perform_now(Device& device, const Transfer& transfer) {
    device.scheduler.finish_all();
    transfer.perform();
}

void perform_on(Device& device, aclrtStream stream, Transfer transfer) {
    aclrtStream queue = device.streams.resolve(stream);
    device.log.stream_info(fmt::format("{} queues a {} of {} bytes", queue, transfer.name, transfer.bytes));
    if (transfer.pageable) {
        require_finished(device.scheduler.finish(queue));
        return transfer.perform();
    }
    device.enqueue(queue, [perform = std::move(transfer.perform)] {
        perform();
        return true;
    });
}

void require_stream_copy(const Device& device, aclrtStream stream, aclrtMemcpyKind kind) {
    device.streams.resolve(stream);
    if (kind != ACL_MEMCPY_HOST_TO_HOST) return;
    throw CallError(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "a stream cannot copy within the host; use aclrtMemcpy");
}

}  // namespace

aclError aclrtMalloc(void** memory, size_t size, aclrtMemMallocPolicy /*policy*/) {
    return device_call(__func__, [&](Device& device) {
        require_request(memory, size);
        device.streams.require_current_context();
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

aclError aclrtFree(void* memory) {
    return device_call(__func__, [&](Device& device) {
        require_pointer(memory, "the address");
        device.scheduler.finish_all();
        if (!device.release(memory))
            refuse(fmt::format("{} is not from aclrtMalloc, or was freed already by aclrtFree or a reset", memory));
    });
}

aclError aclrtMallocHost(void** memory, size_t size) {
    return device_call(__func__, [&](Device& device) {
        require_request(memory, size);
        if (posix_memalign(memory, kHostAlignment, size) != 0) {
            throw CallError(ACL_ERROR_RT_MEMORY_ALLOCATION, fmt::format("the host has no room for {} bytes", size));
        }
        device.host_allocations[reinterpret_cast<uintptr_t>(*memory)] = size;
    });
}

aclError aclrtFreeHost(void* memory) {
    return device_call(__func__, [&](Device& device) {
        require_pointer(memory, "the address");
        device.scheduler.finish_all();
        if (device.host_allocations.erase(reinterpret_cast<uintptr_t>(memory)) == 0) {
            refuse(fmt::format("{} is not from aclrtMallocHost, or was freed already", memory));
        }
        std::free(memory);
    });
}

aclError aclrtMemcpy(void* to, size_t room, const void* from, size_t count, aclrtMemcpyKind kind) {
    return device_call(__func__, [&](Device& device) {
        device.streams.require_current_context();
        perform_now(device, copy(device, to, room, from, count, kind, /*kind_is_binding=*/false));
    });
}

aclError aclrtMemcpyAsync(void* to, size_t room, const void* from, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream) {
    return device_call(__func__, [&](Device& device) {
        require_stream_copy(device, stream, kind);
        perform_on(device, stream, copy(device, to, room, from, count, kind, /*kind_is_binding=*/true));
    });
}

aclError aclrtMemset(void* to, size_t room, int32_t value, size_t count) {
    return device_call(__func__, [&](Device& device) {
        device.streams.require_current_context();
        perform_now(device, fill(device, to, room, value, count));
    });
}

aclError aclrtMemsetAsync(void* to, size_t room, int32_t value, size_t count, aclrtStream stream) {
    return device_call(__func__, [&](Device& device) {
        device.streams.resolve(stream);
        perform_on(device, stream, fill(device, to, room, value, count));
    });
}

aclError aclrtMemcpy2d(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                       aclrtMemcpyKind kind) {
    return device_call(__func__, [&](Device& device) {
        device.streams.require_current_context();
        perform_now(device,
                    copy_rows(device, to, to_pitch, from, from_pitch, width, height, kind, /*kind_is_binding=*/false));
    });
}

aclError aclrtMemcpy2dAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                            aclrtMemcpyKind kind, aclrtStream stream) {
    return device_call(__func__, [&](Device& device) {
        require_stream_copy(device, stream, kind);
        perform_on(device, stream,
                   copy_rows(device, to, to_pitch, from, from_pitch, width, height, kind, /*kind_is_binding=*/true));
    });
}
