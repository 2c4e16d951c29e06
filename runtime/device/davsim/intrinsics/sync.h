// Intrinsics that order work: between cores, between pipes, within a pipe, and inside a vector function.
#pragma once

#include <davsim/intrinsics/issue.h>

// Numbered like isa::Pipe.
enum pipe_t : int { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX = 10 };
enum event_t : int { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

DAVSIM_INTRINSIC void set_flag(pipe_t from, pipe_t to, uint64_t id) {
    davsim::issue(davsim::isa::ScalarOp::SetFlag,
                  davsim::isa::FlagOperands{.from_pipe = (uint64_t)from, .to_pipe = (uint64_t)to, .id = id});
}

DAVSIM_INTRINSIC void wait_flag(pipe_t from, pipe_t to, uint64_t id) {
    davsim::issue(davsim::isa::ScalarOp::WaitFlag,
                  davsim::isa::FlagOperands{.from_pipe = (uint64_t)from, .to_pipe = (uint64_t)to, .id = id});
}

enum mem_t : int { L1, L0A, L0B, L0C, UB, BT };

namespace davsim {

DAVSIM_INTRINSIC constexpr isa::Space space_of(mem_t memory) {
    if (memory == L0A || memory == L0B) return memory == L0A ? isa::Space::L0A : isa::Space::L0B;
    return memory == L0C ? isa::Space::L0C : memory == BT ? isa::Space::BiasTable : isa::Space::Unknown;
}

}  // namespace davsim

// Both stand before the instruction that they belong to. A virtual one belongs to none.
DAVSIM_INTRINSIC void hset_flag(pipe_t from, pipe_t to, uint64_t id, mem_t memory, bool is_virtual) {
    davsim::issue(
        davsim::isa::ScalarOp::SetMemoryFlag,
        davsim::isa::MemoryFlagOperands{.flag = {.from_pipe = (uint64_t)from, .to_pipe = (uint64_t)to, .id = id},
                                        .space = (uint64_t)davsim::space_of(memory),
                                        .is_virtual = is_virtual});
}

DAVSIM_INTRINSIC void hwait_flag(pipe_t from, pipe_t to, uint64_t id, mem_t memory, bool is_virtual) {
    davsim::issue(
        davsim::isa::ScalarOp::WaitMemoryFlag,
        davsim::isa::MemoryFlagOperands{.flag = {.from_pipe = (uint64_t)from, .to_pipe = (uint64_t)to, .id = id},
                                        .space = (uint64_t)davsim::space_of(memory),
                                        .is_virtual = is_virtual});
}

DAVSIM_INTRINSIC void pipe_barrier(pipe_t pipe) {
    davsim::issue(davsim::isa::ScalarOp::PipeBarrier, davsim::isa::PipeBarrierOperands{.pipe = (uint64_t)pipe});
}

namespace davsim {

// Ascend C's Nop: the whole core stands still.
DAVSIM_INTRINSIC void pause(int cycles) {
    if (cycles <= 0) return;
    pipe_barrier(PIPE_ALL);
    davsim_idle(nullptr, cycles);
}

}  // namespace davsim

DAVSIM_INTRINSIC void get_buf(pipe_t pipe, uint64_t id, bool non_blocking) {
    davsim::issue(davsim::isa::ScalarOp::GetBuffer,
                  davsim::isa::BufferLockOperands{.pipe = (uint64_t)pipe, .id = id, .non_blocking = non_blocking});
}

DAVSIM_INTRINSIC void rls_buf(pipe_t pipe, uint64_t id, bool non_blocking) {
    davsim::issue(davsim::isa::ScalarOp::ReleaseBuffer,
                  davsim::isa::BufferLockOperands{.pipe = (uint64_t)pipe, .id = id, .non_blocking = non_blocking});
}

// `config` has the mode in bits 5:4 and the id in bits 11:8.
DAVSIM_INTRINSIC void ffts_cross_core_sync(pipe_t pipe, uint64_t config) {
    davsim::issue(
        davsim::isa::ScalarOp::SetCrossCore,
        davsim::isa::SetCrossCoreOperands{.pipe = (uint64_t)pipe, .mode = config >> 4 & 3, .id = config >> 8 & 15});
}

DAVSIM_INTRINSIC void wait_flag_dev(pipe_t pipe, uint64_t id) {
    davsim::issue(davsim::isa::ScalarOp::WaitCrossCore,
                  davsim::isa::CrossCoreOperands{.pipe = (uint64_t)pipe, .id = id});
}

DAVSIM_INTRINSIC void wait_flag_dev(uint64_t id) { wait_flag_dev(PIPE_S, id); }

DAVSIM_INTRINSIC void set_intra_block(pipe_t pipe, uint64_t id) {
    davsim::issue(davsim::isa::ScalarOp::SetIntraBlock,
                  davsim::isa::CrossCoreOperands{.pipe = (uint64_t)pipe, .id = id});
}

DAVSIM_INTRINSIC void wait_intra_block(pipe_t pipe, uint64_t id) {
    davsim::issue(davsim::isa::ScalarOp::WaitIntraBlock,
                  davsim::isa::CrossCoreOperands{.pipe = (uint64_t)pipe, .id = id});
}

namespace davsim {

template <uint8_t Earlier, uint8_t Later>
struct MemoryOrder {};

inline constexpr uint8_t kVectorAccess = isa::kVectorLoad | isa::kVectorStore;
inline constexpr uint8_t kScalarAccess = isa::kScalarLoad | isa::kScalarStore;

}  // namespace davsim

inline constexpr davsim::MemoryOrder<davsim::isa::kVectorStore, davsim::isa::kVectorLoad> VST_VLD;
inline constexpr davsim::MemoryOrder<davsim::isa::kVectorLoad, davsim::isa::kVectorStore> VLD_VST;
inline constexpr davsim::MemoryOrder<davsim::isa::kVectorStore, davsim::isa::kVectorStore> VST_VST;
inline constexpr davsim::MemoryOrder<davsim::isa::kVectorStore, davsim::isa::kScalarLoad> VST_LD;
inline constexpr davsim::MemoryOrder<davsim::isa::kVectorStore, davsim::isa::kScalarStore> VST_ST;
inline constexpr davsim::MemoryOrder<davsim::isa::kVectorLoad, davsim::isa::kScalarStore> VLD_ST;
inline constexpr davsim::MemoryOrder<davsim::isa::kScalarStore, davsim::isa::kVectorLoad> ST_VLD;
inline constexpr davsim::MemoryOrder<davsim::isa::kScalarStore, davsim::isa::kVectorStore> ST_VST;
inline constexpr davsim::MemoryOrder<davsim::isa::kScalarLoad, davsim::isa::kVectorStore> LD_VST;
inline constexpr davsim::MemoryOrder<davsim::kVectorAccess, davsim::kVectorAccess> VV_ALL;
inline constexpr davsim::MemoryOrder<davsim::kVectorAccess, davsim::kScalarAccess> VS_ALL;
inline constexpr davsim::MemoryOrder<davsim::kScalarAccess, davsim::kVectorAccess> SV_ALL;

template <uint8_t Earlier, uint8_t Later>
DAVSIM_INTRINSIC void mem_bar(davsim::MemoryOrder<Earlier, Later>) {
    using namespace davsim;
    constexpr uint8_t kBarrier = isa::Barrier{Earlier, Later}.encode();
    Vector(isa::VectorOp::MemBar, isa::Type::None).variant(kBarrier).issue();
}
