// Order between the pipes of a core, and between cores. Both core types run a mixed kernel's source, so each skips
// the synchronisation of pipes that only the other has.
#pragma once

#include <ascendc/require.h>

namespace AscendC {
namespace detail {

__aicore__ constexpr uint8_t event_code(pipe_t from, pipe_t to) { return static_cast<uint8_t>(from << 4 | to); }

__aicore__ constexpr bool has_pipe(pipe_t pipe, int32_t core = g_coreType) {
    if (pipe == PIPE_V || pipe == PIPE_MTE3) return core == AIV;
    if (pipe == PIPE_M || pipe == PIPE_MTE1 || pipe == PIPE_FIX) return core == AIC;
    return true;
}

// A pair of pipes that neither core type has is not skipped, so that it is reported.
__aicore__ constexpr bool is_for_other_core(pipe_t a, pipe_t b) {
    constexpr int32_t kOther = g_coreType == AIC ? AIV : AIC;
    return !(has_pipe(a) && has_pipe(b)) && has_pipe(a, kOther) && has_pipe(b, kOther);
}

}  // namespace detail

// In A_B, pipe B waits for pipe A.
enum class HardEvent : uint8_t {
    MTE2_MTE1 = detail::event_code(PIPE_MTE2, PIPE_MTE1),
    MTE1_MTE2 = detail::event_code(PIPE_MTE1, PIPE_MTE2),
    MTE1_M = detail::event_code(PIPE_MTE1, PIPE_M),
    M_MTE1 = detail::event_code(PIPE_M, PIPE_MTE1),
    MTE2_M = detail::event_code(PIPE_MTE2, PIPE_M),
    M_MTE2 = detail::event_code(PIPE_M, PIPE_MTE2),
    M_FIX = detail::event_code(PIPE_M, PIPE_FIX),
    FIX_M = detail::event_code(PIPE_FIX, PIPE_M),
    MTE2_FIX = detail::event_code(PIPE_MTE2, PIPE_FIX),
    FIX_MTE2 = detail::event_code(PIPE_FIX, PIPE_MTE2),
    MTE1_FIX = detail::event_code(PIPE_MTE1, PIPE_FIX),
    FIX_MTE1 = detail::event_code(PIPE_FIX, PIPE_MTE1),
    FIX_FIX = detail::event_code(PIPE_FIX, PIPE_FIX),
    M_S = detail::event_code(PIPE_M, PIPE_S),
    S_M = detail::event_code(PIPE_S, PIPE_M),
    FIX_S = detail::event_code(PIPE_FIX, PIPE_S),
    S_FIX = detail::event_code(PIPE_S, PIPE_FIX),
    MTE1_S = detail::event_code(PIPE_MTE1, PIPE_S),
    S_MTE1 = detail::event_code(PIPE_S, PIPE_MTE1),
    MTE2_S = detail::event_code(PIPE_MTE2, PIPE_S),
    S_MTE2 = detail::event_code(PIPE_S, PIPE_MTE2),
    MTE2_V = detail::event_code(PIPE_MTE2, PIPE_V),
    V_MTE2 = detail::event_code(PIPE_V, PIPE_MTE2),
    MTE3_V = detail::event_code(PIPE_MTE3, PIPE_V),
    V_MTE3 = detail::event_code(PIPE_V, PIPE_MTE3),
    MTE2_MTE3 = detail::event_code(PIPE_MTE2, PIPE_MTE3),
    MTE3_MTE2 = detail::event_code(PIPE_MTE3, PIPE_MTE2),
    V_V = detail::event_code(PIPE_V, PIPE_V),
    V_S = detail::event_code(PIPE_V, PIPE_S),
    S_V = detail::event_code(PIPE_S, PIPE_V),
    MTE3_S = detail::event_code(PIPE_MTE3, PIPE_S),
    S_MTE3 = detail::event_code(PIPE_S, PIPE_MTE3),
    MTE3_MTE1 = detail::event_code(PIPE_MTE3, PIPE_MTE1),
    MTE1_MTE3 = detail::event_code(PIPE_MTE1, PIPE_MTE3),
    M_V = detail::event_code(PIPE_M, PIPE_V),
    V_M = detail::event_code(PIPE_V, PIPE_M),
    MTE1_V = detail::event_code(PIPE_MTE1, PIPE_V),
    V_MTE1 = detail::event_code(PIPE_V, PIPE_MTE1),
    FIX_MTE3 = detail::event_code(PIPE_FIX, PIPE_MTE3),
    MTE3_FIX = detail::event_code(PIPE_MTE3, PIPE_FIX),
};

using TEventID = int8_t;
using MutexID = uint8_t;

template <pipe_t From, pipe_t To>
class TQueSync {
public:
    __aicore__ void SetFlag(int32_t id) const {
        if constexpr (!detail::is_for_other_core(From, To)) set_flag(From, To, id);
    }
    __aicore__ void WaitFlag(int32_t id) const {
        if constexpr (!detail::is_for_other_core(From, To)) wait_flag(From, To, id);
    }
};

namespace detail {

template <HardEvent Event>
using SyncOf =
    TQueSync<static_cast<pipe_t>(static_cast<int>(Event) >> 4), static_cast<pipe_t>(static_cast<int>(Event) & 15)>;

}  // namespace detail

template <HardEvent Event>
__aicore__ inline void SetFlag(int32_t id) {
    detail::SyncOf<Event>().SetFlag(id);
}

template <HardEvent Event>
__aicore__ inline void WaitFlag(int32_t id) {
    detail::SyncOf<Event>().WaitFlag(id);
}

// V needs no barrier: it runs its instructions in order.
template <pipe_t Pipe>
__aicore__ inline void PipeBarrier() {
    static_assert(Pipe != PIPE_S, "PipeBarrier: the scalar pipe takes no barrier");
    if constexpr (Pipe != PIPE_V && detail::has_pipe(Pipe)) pipe_barrier(Pipe);
}

class Mutex {
public:
    template <pipe_t Pipe>
    __aicore__ static void Lock(MutexID id) {
        if constexpr (detail::has_pipe(Pipe)) get_buf(Pipe, id, false);
    }
    template <pipe_t Pipe>
    __aicore__ static void Unlock(MutexID id) {
        if constexpr (detail::has_pipe(Pipe)) rls_buf(Pipe, id, false);
    }
};

// Mode 0 joins all cores of one type, 1 a block's two AIVs, 2 its AIC with both AIVs, and 4 its AIC with one AIV.
template <uint8_t Mode, pipe_t Pipe>
__aicore__ inline void CrossCoreSetFlag(uint16_t id) {
    static_assert(Mode <= 2 || Mode == 4, "CrossCoreSetFlag: the mode must be 0, 1, 2 or 4");
    static_assert(Pipe != PIPE_ALL, "CrossCoreSetFlag: name one pipe");
    if constexpr (detail::has_pipe(Pipe) && Mode == 4) {
        set_intra_block(Pipe, id);
    } else if constexpr (detail::has_pipe(Pipe)) {
        ffts_cross_core_sync(Pipe, 1 | Mode << 4 | (id & 15) << 8);
    }
}

template <uint8_t Mode = 0, pipe_t Pipe = PIPE_S>
__aicore__ inline void CrossCoreWaitFlag(uint16_t id) {
    static_assert(Mode <= 2 || Mode == 4, "CrossCoreWaitFlag: the mode must be 0, 1, 2 or 4");
    static_assert(Pipe != PIPE_ALL, "CrossCoreWaitFlag: name one pipe");
    if constexpr (detail::has_pipe(Pipe) && Mode == 4) {
        wait_intra_block(Pipe, id);
    } else if constexpr (detail::has_pipe(Pipe)) {
        wait_flag_dev(Pipe, id);
    }
}

struct SyncAllConfig {
    pipe_t triggerPipe;
    pipe_t waitPipe;
};
inline constexpr SyncAllConfig DEFAULT_SYNC_ALL_CONFIG = {PIPE_ALL, PIPE_ALL};

// A barrier over all AIVs, or over all cores. It uses cross-core flags 11 to 14.
template <bool AivOnly = true, const SyncAllConfig& Config = DEFAULT_SYNC_ALL_CONFIG>
__aicore__ inline void SyncAll() {
    constexpr uint16_t kAllCubes = 11, kVectorsArrived = 12, kCubesArrived = 13, kAllVectors = 14;
    if constexpr (AivOnly && g_coreType == AIV) {
        if constexpr (Config.triggerPipe == PIPE_ALL) pipe_barrier(PIPE_ALL);
        CrossCoreSetFlag<0, Config.triggerPipe == PIPE_ALL ? PIPE_MTE3 : Config.triggerPipe>(kAllVectors);
        CrossCoreWaitFlag<0, Config.waitPipe == PIPE_ALL ? PIPE_S : Config.waitPipe>(kAllVectors);
    } else if constexpr (!AivOnly && g_coreType == AIV) {
        pipe_barrier(PIPE_ALL);
        CrossCoreSetFlag<2, PIPE_MTE3>(kVectorsArrived);
        CrossCoreWaitFlag<2>(kCubesArrived);
    } else if constexpr (!AivOnly) {
        pipe_barrier(PIPE_ALL);
        CrossCoreWaitFlag<2>(kVectorsArrived);
        CrossCoreSetFlag<0, PIPE_FIX>(kAllCubes);
        CrossCoreWaitFlag<0>(kAllCubes);
        CrossCoreSetFlag<2, PIPE_FIX>(kCubesArrived);
    }
}

}  // namespace AscendC
