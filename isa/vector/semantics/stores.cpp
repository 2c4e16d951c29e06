// Stores from registers into UB.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "isa/vector/semantics/stores.cpp"
#include <hwy/foreach_target.h>

#include "isa/base/fault.h"
#include "isa/vector/semantics/shuffles-inl.h"
#include "isa/vector/semantics/ub_access.h"
#include "isa/vector/table/table.h"

HWY_BEFORE_NAMESPACE();
namespace davsim::isa::HWY_NAMESPACE {
namespace {

using enum StoreDistribution;

// Writes the active ones of kCount lanes. Inactive lanes may lie outside UB.
template <class T, size_t kCount>
HWY_INLINE void write_active(const Call& call, uint64_t address, const T* values, const T* mask) {
    if (is_inside(call, address, kCount * sizeof(T))) {
        const CappedTag<T, HWY_MIN(kCount, alignof(Register) / sizeof(T))> tag;
        T* const to = ub_at<T>(call, address, 0);
        for (size_t i = 0; i < kCount; i += Lanes(tag)) {
            const auto is_active = TestBit(Load(tag, mask + i), Set(tag, 1));
            StoreU(IfThenElse(is_active, Load(tag, values + i), LoadU(tag, to + i)), tag, to + i);
        }
        return;
    }
    size_t count = kCount;
    while (count > 0 && (mask[count - 1] & 1) == 0) --count;
    if (count == 0) return;
    T* const to = ub_at<T>(call, address, count * sizeof(T));
    for (size_t i = 0; i < count; ++i) {
        if ((mask[i] & 1) != 0) to[i] = values[i];
    }
}

template <class T, StoreDistribution kDistribution>
void store_whole(const Call& call) {
    check_alignment(call, extent_of(kDistribution).alignment);
    write_active<T, kLanes<T>>(call, call.instruction->address, call.a->as<T>(), call.mask->as<T>());
}

template <class Wide, class Narrow, StoreDistribution kDistribution>
void store_packed(const Call& call) {
    check_alignment(call, extent_of(kDistribution).alignment);
    Register values, mask;
    pack<Wide>(call.a, values.as<Narrow>());
    pack<Wide>(call.mask, mask.as<Narrow>());
    write_active<Narrow, kLanes<Wide>>(call, call.instruction->address, values.as<Narrow>(), mask.as<Narrow>());
}

// These two ignore the mask.
template <class T, StoreDistribution kDistribution>
void store_first(const Call& call) {
    *ub_at<T>(call, extent_of(kDistribution)) = call.a->as<T>()[0];
}

template <class T, StoreDistribution kDistribution>
void store_interleaved(const Call& call) {
    interleave(call.a->as<T>(), call.b->as<T>(), ub_at<T>(call, extent_of(kDistribution)), kLanes<T>);
}

// That the mask applies to each lane, and not to whole blocks as for vsldb, is inferred.
template <class T>
void store_blocks(const Call& call) {
    constexpr size_t kPerBlock = kBlockBytes / sizeof(T);
    check_alignment(call, kBlockBytes);
    for (size_t i = 0; i < kLanes<T>; i += kPerBlock) {
        const uint64_t address = address_of(call, call.instruction->scalar, i * sizeof(T));
        write_active<T, kPerBlock>(call, address, call.a->as<T>() + i, call.mask->as<T>() + i);
    }
}

template <class T>
void store_scalar(const Call& call) {
    check_alignment(call, sizeof(T));
    *ub_at<T>(call, call.instruction->address, sizeof(T)) = static_cast<T>(call.instruction->scalar);
}

constexpr uint32_t bits_below(uint64_t count) { return (1U << count) - 1; }

// An align register knows no address: its bytes go to the block of whichever instruction writes them out.
HWY_INLINE void write_pending(const Call& call) {
    const uint64_t offset = call.instruction->address % kBlockBytes;
    const AlignRegister& held = *call.c->as<AlignRegister>();
    const uint32_t pending = held.pending & bits_below(offset);
    if (pending == 0) return;
    std::byte* const to = ub_at(call, call.instruction->address - offset, offset);
    for (size_t i = 0; i < offset; ++i) {
        if ((pending >> i & 1) != 0) to[i] = held.block[i];
    }
}

// Writes the blocks that it completes, and keeps the rest.
void store_unaligned(const Call& call) {
    const uint64_t address = call.instruction->address, bytes = call.instruction->scalar;
    if (bytes > kRegisterBytes) {
        throw Fault(FaultKind::IllegalInstruction, describe(*call.instruction) + " stores " + std::to_string(bytes) +
                                                       " bytes, but a register has " + std::to_string(kRegisterBytes));
    }
    const uint64_t offset = address % kBlockBytes, end = (offset + bytes) % kBlockBytes;
    AlignRegister& next = *call.result->as<AlignRegister>();
    next = *call.c->as<AlignRegister>();
    if (offset + bytes < kBlockBytes) {
        std::memcpy(next.block + offset, call.a->bytes, bytes);
        next.pending = (next.pending & bits_below(offset)) | bits_below(bytes) << offset;
        return;
    }
    std::memcpy(ub_at(call, address, bytes - end), call.a->bytes, bytes - end);
    write_pending(call);
    std::memcpy(next.block, call.a->bytes + bytes - end, end);
    next.pending = bits_below(end);
}

void finish_unaligned(const Call& call) {
    write_pending(call);
    *call.result->as<AlignRegister>() = {};
}

Semantics choose_single(StoreDistribution distribution) {
    switch (distribution) {
        case NormalB8: return store_whole<uint8_t, NormalB8>;
        case NormalB16: return store_whole<uint16_t, NormalB16>;
        case NormalB32: return store_whole<uint32_t, NormalB32>;
        case FirstB8: return store_first<uint8_t, FirstB8>;
        case FirstB16: return store_first<uint16_t, FirstB16>;
        case FirstB32: return store_first<uint32_t, FirstB32>;
        case PackB16: return store_packed<uint16_t, uint8_t, PackB16>;
        case PackB32: return store_packed<uint32_t, uint16_t, PackB32>;
        case PackB64: return store_packed<uint64_t, uint32_t, PackB64>;
        case Pack4B32: return store_packed<uint32_t, uint8_t, Pack4B32>;
        default: return nullptr;
    }
}

Semantics choose_pair(StoreDistribution distribution) {
    switch (distribution) {
        case InterleaveB8: return store_interleaved<uint8_t, InterleaveB8>;
        case InterleaveB16: return store_interleaved<uint16_t, InterleaveB16>;
        case InterleaveB32: return store_interleaved<uint32_t, InterleaveB32>;
        default: return nullptr;
    }
}

Semantics choose(const VectorInstruction& instruction) {
    switch (instruction.op) {
        case VectorOp::Vsts: return choose_single(StoreDistribution{instruction.variant});
        case VectorOp::VstsPair: return choose_pair(StoreDistribution{instruction.variant});
        case VectorOp::Vsstb: return for_width<4>(instruction.type, []<class T> { return &store_blocks<T>; });
        case VectorOp::Vstus: return store_unaligned;
        case VectorOp::Vstas: return finish_unaligned;
        case VectorOp::ScalarStore: return for_width(instruction.type, []<class T> { return &store_scalar<T>; });
        default: return nullptr;
    }
}

}  // namespace
}  // namespace davsim::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace davsim::isa {
HWY_EXPORT(choose);
Semantics store_semantics(const VectorInstruction& instruction) { return HWY_DYNAMIC_DISPATCH(choose)(instruction); }
}  // namespace davsim::isa
#endif
