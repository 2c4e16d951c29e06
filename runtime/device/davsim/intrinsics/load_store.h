// Intrinsics that move data between UB and registers. Offsets and counts are in elements of the pointer's type.
#pragma once

#include <davsim/intrinsics/issue.h>

namespace davsim {

// Only a UB pointer gets through here, so another is a compile error at the caller's line.
template <typename T>
DAVSIM_INTRINSIC uint64_t ub_offset(const __ubuf__ T* pointer) {
    return (uint64_t)pointer;
}

// With POST_UPDATE the access is at the pointer, which then moves on by `bytes`.
template <typename... Options, typename Pointer>
DAVSIM_INTRINSIC uint64_t access_then_move(Pointer& pointer, int64_t bytes) {
    const uint64_t address = ub_offset(pointer);
    if constexpr (kPostUpdates<Options...>) pointer = (Pointer)(address + bytes);
    return address;
}

// Without POST_UPDATE the offset is added to the address instead.
template <typename... Options, typename Pointer>
DAVSIM_INTRINSIC uint64_t access_at_byte(Pointer& pointer, int64_t bytes) {
    return access_then_move<Options...>(pointer, bytes) + (kPostUpdates<Options...> ? 0 : bytes);
}

template <typename... Options, typename Pointer>
DAVSIM_INTRINSIC uint64_t access_at(Pointer& pointer, int32_t offset) {
    return access_at_byte<Options...>(pointer, offset * static_cast<int64_t>(sizeof(*pointer)));
}

// A block-strided access has the distance between blocks in bits 31:16, and its offset, in blocks, in bits 15:0.
template <typename... Options, typename Pointer>
DAVSIM_INTRINSIC Vector& strided(Vector&& instruction, Pointer& pointer, uint32_t strides) {
    const int64_t bytes = int64_t{strides & 0xFFFF} * isa::kBlockBytes;
    return instruction.address(access_at_byte<Options...>(pointer, bytes)).scalar(strides >> 16);
}

}  // namespace davsim

template <typename D, typename Pointer, Dist How, typename... Options>
DAVSIM_INTRINSIC void vlds(D& d, Pointer&& from, int32_t offset, std::integral_constant<Dist, How>, Options...) {
    using namespace davsim;
    const uint64_t address = access_at<Options...>(from, offset);
    Vector(isa::VectorOp::Vlds, kTypeOf<D>).variant(How).address(address).into(value_of(d));
}

template <typename D0, typename D1, typename Pointer, Dist How, typename... Options>
DAVSIM_INTRINSIC void vlds(D0& even, D1& odd, Pointer&& from, int32_t offset, std::integral_constant<Dist, How>,
                           Options...) {
    using namespace davsim;
    const uint64_t address = access_at<Options...>(from, offset);
    Vector(isa::VectorOp::VldsPair, kTypeOf<D0>).variant(How).address(address).into_pair(value_of(even), value_of(odd));
}

template <typename A, typename Pointer, DistVST How, typename... Options>
DAVSIM_INTRINSIC void vsts(A&& a, Pointer&& to, int32_t offset, std::integral_constant<DistVST, How>, vector_bool mask,
                           Options...) {
    using namespace davsim;
    const uint64_t address = access_at<Options...>(to, offset);
    Vector(isa::VectorOp::Vsts, kTypeOf<A>).variant(How).address(address).a(operand(a)).mask(mask).issue();
}

template <typename A, typename Pointer, DistVST How, typename... Options>
DAVSIM_INTRINSIC void vsts(A&& even, davsim::RegisterOf<A> odd, Pointer&& to, int32_t offset,
                           std::integral_constant<DistVST, How>, vector_bool mask, Options...) {
    using namespace davsim;
    const uint64_t address = access_at<Options...>(to, offset);
    Vector(isa::VectorOp::VstsPair, kTypeOf<A>)
        .variant(How)
        .address(address)
        .a(operand(even))
        .b(odd.value)
        .mask(mask)
        .issue();
}

template <typename D, typename Pointer, typename... Options>
DAVSIM_INTRINSIC void vsldb(D& d, Pointer&& from, uint32_t strides, vector_bool mask, Options...) {
    using namespace davsim;
    strided<Options...>(Vector(isa::VectorOp::Vsldb, kTypeOf<D>), from, strides).mask(mask).into(value_of(d));
}

template <typename A, typename Pointer, typename... Options>
DAVSIM_INTRINSIC void vsstb(A&& a, Pointer&& to, uint32_t strides, vector_bool mask, Options...) {
    using namespace davsim;
    strided<Options...>(Vector(isa::VectorOp::Vsstb, kTypeOf<A>), to, strides).a(operand(a)).mask(mask).issue();
}

template <typename T>
DAVSIM_INTRINSIC void vldas(vector_align& align, const __ubuf__ T* from) {
    using namespace davsim;
    Vector(isa::VectorOp::Vldas, isa::Type::U8).address(ub_offset(from)).into(align.value);
}

template <typename D, typename Pointer, typename... Options>
DAVSIM_INTRINSIC void vldus(D& d, vector_align& align, Pointer&& from,
                            uint32_t count = davsim::isa::kRegisterBytes / sizeof(davsim::ElementOf<D>), Options...) {
    using namespace davsim;
    const uint64_t bytes = uint64_t{count} * sizeof(*from);
    const uint64_t address = access_then_move<Options...>(from, bytes);
    Vector(isa::VectorOp::Vldus, kTypeOf<D>)
        .address(address)
        .scalar(bytes)
        .c(align.value)
        .into_pair(value_of(d), align.value);
}

template <typename A, typename Pointer, typename... Options>
DAVSIM_INTRINSIC void vstus(vector_align& align, uint32_t count, A&& a, Pointer&& to, Options...) {
    using namespace davsim;
    const uint64_t bytes = uint64_t{count} * sizeof(*to);
    const uint64_t address = access_then_move<Options...>(to, bytes);
    Vector(isa::VectorOp::Vstus, kTypeOf<A>)
        .address(address)
        .scalar(bytes)
        .a(operand(a))
        .c(align.value)
        .into(align.value);
}

template <typename Pointer, typename... Options>
DAVSIM_INTRINSIC void vstas(vector_align& align, Pointer&& to, int32_t offset, Options...) {
    using namespace davsim;
    const uint64_t address = access_at<Options...>(to, offset);
    Vector(isa::VectorOp::Vstas, isa::Type::U8).address(address).c(align.value).into(align.value);
}

template <typename D, typename T, typename Index>
DAVSIM_INTRINSIC void vgather2(D& d, const __ubuf__ T* base, Index&& index, vector_bool mask) {
    using namespace davsim;
    constexpr isa::Type kStored = type_of<T>();
    // Bytes land in 16-bit lanes, even in a register of bytes.
    Vector(isa::VectorOp::Vgather2, sizeof(ElementOf<D>) == 1 ? isa::Type::U16 : kTypeOf<D>)
        .from(kStored)
        .address(ub_offset(base))
        .a(operand(index))
        .mask(mask)
        .into(value_of(d));
}
