// Loads from UB into registers.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "isa/vector/semantics/loads.cpp"
#include <hwy/foreach_target.h>

#include "isa/vector/semantics/shuffles-inl.h"
#include "isa/vector/semantics/ub_access.h"

HWY_BEFORE_NAMESPACE();
namespace davsim::isa::HWY_NAMESPACE {
namespace {

using enum LoadDistribution;

template <class T, LoadDistribution kDistribution>
HWY_INLINE const T* source(const Call& call) {
    constexpr Extent kExtent = extent_of(kDistribution);
    return ub_at<T>(call, kExtent);
}

void load_whole(const Call& call) { std::memcpy(call.result, source<std::byte, Normal>(call), kRegisterBytes); }

// Each of the first elements fills an equal share of the register.
template <class T, LoadDistribution kDistribution>
void load_spread(const Call& call) {
    constexpr size_t kCount = extent_of(kDistribution).bytes / sizeof(T), kShare = kLanes<T> / kCount;
    const CappedTag<T, HWY_MIN(kShare, alignof(Register) / sizeof(T))> tag;
    const T* const from = source<T, kDistribution>(call);
    T* const to = call.result->as<T>();
    for (size_t i = 0; i < kLanes<T>; i += Lanes(tag)) Store(Set(tag, from[i / kShare]), tag, to + i);
}

void load_block(const Call& call) {
    const std::byte* const from = source<std::byte, Block>(call);
    for (size_t i = 0; i < kRegisterBytes; i += kBlockBytes) std::memcpy(call.result->bytes + i, from, kBlockBytes);
}

template <class T, LoadDistribution kDistribution>
void load_each_twice(const Call& call) {
    const T* const from = source<T, kDistribution>(call);
    interleave(from, from, call.result->as<T>(), kLanes<T> / 2);
}

template <class T, LoadDistribution kDistribution>
void load_even(const Call& call) {
    Register odd;
    deinterleave(source<T, kDistribution>(call), call.result->as<T>(), odd.as<T>(), kLanes<T>);
}

template <class T, LoadDistribution kDistribution>
void load_even_and_odd(const Call& call) {
    deinterleave(source<T, kDistribution>(call), call.result->as<T>(), call.second_result->as<T>(), kLanes<T>);
}

// Inferred from the name, which is all that the manuals give.
void load_even_and_odd_blocks(const Call& call) {
    const std::byte* const from = source<std::byte, DeinterleaveBlocks>(call);
    for (size_t i = 0; i < kRegisterBytes; i += kBlockBytes) {
        std::memcpy(call.result->bytes + i, from + 2 * i, kBlockBytes);
        std::memcpy(call.second_result->bytes + i, from + 2 * i + kBlockBytes, kBlockBytes);
    }
}

template <class Narrow, class Wide, LoadDistribution kDistribution>
void load_unpacked(const Call& call) {
    unpack<Narrow, Wide>(source<Narrow, kDistribution>(call), call.result);
}

// A block is read whole if any of its lanes is active, and is zero otherwise.
template <class T>
void load_blocks(const Call& call) {
    constexpr size_t kPerBlock = kBlockBytes / sizeof(T);
    check_alignment(call, kBlockBytes);
    fill<T>(call.result, 0);
    for (size_t block = 0; block < kRegisterBytes / kBlockBytes; ++block) {
        T any = 0;
        for (size_t i = 0; i < kPerBlock; ++i) any |= call.mask->as<T>()[block * kPerBlock + i];
        if ((any & 1) == 0) continue;
        const uint64_t address = address_of(call, call.instruction->scalar, block * kBlockBytes);
        std::memcpy(call.result->bytes + block * kBlockBytes, ub_at(call, address, kBlockBytes), kBlockBytes);
    }
}

void start_unaligned(const Call& call) {
    const uint64_t address = call.instruction->address;
    AlignRegister& align = *call.result->as<AlignRegister>();
    std::memcpy(align.block, ub_at(call, address - address % kBlockBytes, kBlockBytes), kBlockBytes);
    align.pending = 0;
}

// The block that holds the address comes from the align register, whatever was cached there, and the rest from UB.
void load_unaligned(const Call& call) {
    const uint64_t address = call.instruction->address, offset = address % kBlockBytes;
    const std::byte* const first_block = ub_at(call, address, kRegisterBytes) - offset;
    std::byte window[kBlockBytes + kRegisterBytes] = {};
    const size_t available = call.ub.size() - (address - offset);
    std::memcpy(window, first_block, HWY_MIN(sizeof(window), available));
    std::memcpy(window, call.c->as<AlignRegister>()->block, kBlockBytes);
    std::memcpy(call.result, window + offset, kRegisterBytes);

    const uint64_t next = offset + HWY_MIN(call.instruction->scalar, kRegisterBytes);
    AlignRegister& align = *call.second_result->as<AlignRegister>();
    std::memcpy(align.block, window + next - next % kBlockBytes, kBlockBytes);
    align.pending = 0;
}

// The manual asks for a base that is aligned to a block, but the vendor's Quantize aligns it to an element only.
template <class Element, class T>
void gather(const Call& given) {
    const Call call = given;
    check_alignment(call, sizeof(Element));
    const uint64_t base = HWY_MIN(call.instruction->address, call.ub.size());
    const uint64_t available = (call.ub.size() - base) / sizeof(Element);
    const Element* const from = ub_at<Element>(call, base, 0);
    fill<T>(call.result, 0);
    for (size_t i = 0; i < kLanes<T>; ++i) {
        if ((call.mask->as<T>()[i] & 1) == 0) continue;
        const uint64_t index = call.a->as<T>()[i];
        if (index >= available) throw_out_of_bounds(given, address_of(given, index, sizeof(Element)), sizeof(Element));
        call.result->as<T>()[i] = from[index];
    }
}

Semantics choose_single(LoadDistribution distribution) {
    switch (distribution) {
        case Normal: return load_whole;
        case BroadcastB8: return load_spread<uint8_t, BroadcastB8>;
        case BroadcastB16: return load_spread<uint16_t, BroadcastB16>;
        case BroadcastB32: return load_spread<uint32_t, BroadcastB32>;
        case ElementToBlockB16: return load_spread<uint16_t, ElementToBlockB16>;
        case ElementToBlockB32: return load_spread<uint32_t, ElementToBlockB32>;
        case Block: return load_block;
        case UpsampleB8: return load_each_twice<uint8_t, UpsampleB8>;
        case UpsampleB16: return load_each_twice<uint16_t, UpsampleB16>;
        case DownsampleB8: return load_even<uint8_t, DownsampleB8>;
        case DownsampleB16: return load_even<uint16_t, DownsampleB16>;
        case UnpackB8: return load_unpacked<uint8_t, uint16_t, UnpackB8>;
        case UnpackB16: return load_unpacked<uint16_t, uint32_t, UnpackB16>;
        case UnpackB32: return load_unpacked<uint32_t, uint64_t, UnpackB32>;
        case Unpack4B8: return load_unpacked<uint8_t, uint32_t, Unpack4B8>;
        default: return nullptr;
    }
}

Semantics choose_pair(LoadDistribution distribution) {
    switch (distribution) {
        case DeinterleaveB8: return load_even_and_odd<uint8_t, DeinterleaveB8>;
        case DeinterleaveB16: return load_even_and_odd<uint16_t, DeinterleaveB16>;
        case DeinterleaveB32: return load_even_and_odd<uint32_t, DeinterleaveB32>;
        case DeinterleaveBlocks: return load_even_and_odd_blocks;
        default: return nullptr;
    }
}

Semantics choose_gather(Type from, Type to) {
    if (bytes_of(from) == 1) return bytes_of(to) == 2 ? gather<uint8_t, uint16_t> : nullptr;
    if (bytes_of(from) != bytes_of(to)) return nullptr;
    return for_width(to, []<class T> { return &gather<T, T>; });
}

Semantics choose(const VectorInstruction& instruction) {
    switch (instruction.op) {
        case VectorOp::Vlds: return choose_single(LoadDistribution{instruction.variant});
        case VectorOp::VldsPair: return choose_pair(LoadDistribution{instruction.variant});
        case VectorOp::Vsldb: return for_width<4>(instruction.type, []<class T> { return &load_blocks<T>; });
        case VectorOp::Vldas: return start_unaligned;
        case VectorOp::Vldus: return load_unaligned;
        case VectorOp::Vgather2: return choose_gather(instruction.source_type, instruction.type);
        default: return nullptr;
    }
}

}  // namespace
}  // namespace davsim::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace davsim::isa {
HWY_EXPORT(choose);
Semantics load_semantics(const VectorInstruction& instruction) { return HWY_DYNAMIC_DISPATCH(choose)(instruction); }
}  // namespace davsim::isa
#endif
