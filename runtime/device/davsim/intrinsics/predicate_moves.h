// Intrinsics that load and store predicates, or make them from other registers. Offsets are in bytes.
#pragma once

#include <davsim/intrinsics/address_register.h>

inline constexpr davsim::Encoded<Dist, davsim::isa::PredicateLoad::Upsample> US;
inline constexpr davsim::Encoded<Dist, davsim::isa::PredicateLoad::Downsample> DS;
inline constexpr davsim::Encoded<Dist, davsim::isa::PredicateStore::Pack> PK;

template <typename Pointer, Dist How, typename... Options>
DAVSIM_INTRINSIC void plds(vector_bool& d, Pointer&& from, int32_t offset, std::integral_constant<Dist, How>,
                           Options...) {
    using namespace davsim;
    const uint64_t address = access_at_byte<Options...>(from, offset);
    Vector(isa::VectorOp::Plds, isa::Type::U8).variant(How).address(address).into(d.value);
}

// Libraries spell the distribution as one of loads or as one of stores.
template <typename Pointer, typename How, typename... Options>
DAVSIM_INTRINSIC void psts(vector_bool a, Pointer&& to, int32_t offset, How, Options...) {
    using namespace davsim;
    const uint64_t address = access_at_byte<Options...>(to, offset);
    Vector(isa::VectorOp::Psts, isa::Type::U8).variant(How::value).address(address).a(a.value).issue();
}

template <typename T, typename How>
DAVSIM_INTRINSIC void pld(vector_bool& d, __ubuf__ T* from, vector_address address, How how) {
    plds(d, from, address.offset, how);
}

template <typename T, typename How>
DAVSIM_INTRINSIC void pst(vector_bool a, __ubuf__ T* to, vector_address address, How how) {
    psts(a, to, address.offset, how);
}

// The pointer's type gives the lane width, and the pointer moves on.
template <typename Pointer>
DAVSIM_INTRINSIC void pstu(vector_align& align, vector_bool a, Pointer&& to) {
    using namespace davsim;
    static_assert(sizeof(*to) == 2 || sizeof(*to) == 4, "pstu takes a pointer to 16-bit or 32-bit elements");
    const uint64_t address = access_then_move<decltype(POST_UPDATE)>(to, isa::kRegisterBytes / sizeof(*to) / 8);
    Vector(isa::VectorOp::Pstu, sizeof(*to) == 2 ? isa::Type::U16 : isa::Type::U32)
        .address(address)
        .a(a.value)
        .c(align.value)
        .into(align.value);
}

template <typename A>
DAVSIM_INTRINSIC void movvp(vector_bool& d, A&& a, int16_t part) {
    using namespace davsim;
    Vector(isa::VectorOp::Movvp, kTypeOf<A>).variant(part).a(operand(a)).into(d.value);
}

DAVSIM_INTRINSIC vector_bool movp_b16() {
    using namespace davsim;
    const uint64_t low = read(Special::VectorMaskLow), high = read(Special::VectorMaskHigh);
    return Vector(isa::VectorOp::Movp, isa::Type::U16).scalar(low).address(high).issue_predicate();
}

DAVSIM_INTRINSIC vector_bool movp_b32() {
    using namespace davsim;
    return Vector(isa::VectorOp::Movp, isa::Type::U32).scalar(read(Special::VectorMaskLow)).issue_predicate();
}
