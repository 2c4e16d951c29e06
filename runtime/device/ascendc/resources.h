// What a core's TPipe has handed out: memory, the buffers of queues, event ids and locks.
#pragma once

#include <ascendc/sync.h>

namespace AscendC {

class TPipe;

namespace detail {

inline constexpr uint32_t kMostBuffers = 64;
inline constexpr int kEventIds = 6;  // 6 and 7 are the compiler's

// Locks from this one up are the system's. Queue buffers share it when the others have run out, which only orders
// more than it must.
inline constexpr MutexID kSharedLock = 28;

struct QueueBuffer {
    enum State : uint8_t { Free, Held, Queued };

    uint32_t address;
    uint32_t bytes;
    MutexID lock;
    State state;
};

struct Resources {
    TPipe* pipe;
    uint32_t generation;  // counts resets, so that a queue knows when its buffers are gone
    uint32_t tops[static_cast<int>(Hardware::MAX)];
    uint32_t buffer_count;
    uint32_t locks;       // a bit for each one taken
    uint8_t events[256];  // by HardEvent, a bit for each id taken
    QueueBuffer buffers[kMostBuffers];

    __aicore__ uint32_t& top(Hardware memory) { return tops[static_cast<int>(memory)]; }

    __aicore__ MutexID take_lock() {
        const auto id = static_cast<MutexID>(sff0(locks));
        if (id != kSharedLock) locks |= 1U << id;
        return id;
    }
};

// The compiler gives each core its own.
inline Resources resources;

DAVSIM_INTRINSIC void require_buffers(uint32_t generation, const char* caller) {
    require(generation == resources.generation && generation != 0,
            "%s: InitBuffer has not been called for this object since the TPipe was made or reset", caller);
}

}  // namespace detail

__aicore__ inline TPipe* GetTPipePtr() {
    detail::require(detail::resources.pipe != nullptr, "GetTPipePtr: there is no TPipe");
    return detail::resources.pipe;
}

__aicore__ inline MutexID AllocMutexID() {
    const MutexID id = detail::resources.take_lock();
    detail::require(id != detail::kSharedLock, "AllocMutexID: all %d ids are taken", detail::kSharedLock);
    return id;
}

__aicore__ inline void ReleaseMutexID(MutexID id) {
    const bool taken = id < detail::kSharedLock && (detail::resources.locks >> id & 1) != 0;
    detail::require(taken, "ReleaseMutexID: id %d is not allocated", id);
    detail::resources.locks &= ~(1U << id);
}

}  // namespace AscendC
