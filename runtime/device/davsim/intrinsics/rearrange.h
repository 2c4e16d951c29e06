// Vector intrinsics that fill registers or move their lanes about.
#pragma once

#include <davsim/intrinsics/issue.h>

#define DAVSIM_INTERLEAVE(name, op)                                                                        \
    template <typename D, typename D1>                                                                     \
    DAVSIM_INTRINSIC void name(D& d0, D1& d1, davsim::RegisterOf<D> a, davsim::RegisterOf<D> b) {          \
        using namespace davsim;                                                                            \
        Vector(isa::VectorOp::op, kTypeOf<D>).a(a.value).b(b.value).into_pair(value_of(d0), value_of(d1)); \
    }
DAVSIM_INTERLEAVE(vintlv, Vintlv)
DAVSIM_INTERLEAVE(vdintlv, Vdintlv)
#undef DAVSIM_INTERLEAVE

#define DAVSIM_RESIZE(name, op)                                                                           \
    template <typename D, typename A, HiloPart Half, typename... Options>                                 \
    DAVSIM_INTRINSIC void name(D& d, A&& a, std::integral_constant<HiloPart, Half>, Options... options) { \
        using namespace davsim;                                                                           \
        Vector(isa::VectorOp::op, kTypeOf<D>)                                                             \
            .from(kTypeOf<A>)                                                                             \
            .variant(Half)                                                                                \
            .a(operand(a))                                                                                \
            .into(value_of(d), options...);                                                               \
    }
DAVSIM_RESIZE(vpack, Vpack)
DAVSIM_RESIZE(vunpack, Vunpack)
#undef DAVSIM_RESIZE

template <typename D, typename Index>
DAVSIM_INTRINSIC void vselr(D& d, davsim::RegisterOf<D> a, Index&& index) {
    using namespace davsim;
    static_assert(sizeof(ElementOf<Index>) == sizeof(ElementOf<D>), "the indices must be as wide as the elements");
    Vector(isa::VectorOp::Vselr, kTypeOf<D>).a(a.value).b(operand(index)).into(value_of(d));
}

template <typename D>
DAVSIM_INTRINSIC void vmov(D& d, davsim::RegisterOf<D> a) {
    davsim::value_of(d) = a.value;
}

// With a mask, the instruction only merges.
template <typename D, typename Merging = decltype(MODE_MERGING)>
DAVSIM_INTRINSIC void vmov(D& d, davsim::RegisterOf<D> a, vector_bool mask, Merging mode = {}) {
    using namespace davsim;
    Vector(isa::VectorOp::Vmov, kTypeOf<D>).a(a.value).mask(mask).into(value_of(d), mode);
}

template <typename D, typename Scalar>
DAVSIM_INTRINSIC void vbr(D& d, Scalar value) {
    using namespace davsim;
    Vector(isa::VectorOp::Vbr, kTypeOf<D>).scalar(bits_of(converted<ElementOf<D>>(value))).into(value_of(d));
}

template <typename D, typename Scalar, typename... Options>
DAVSIM_INTRINSIC void vdup(D& d, Scalar value, vector_bool mask, Options... options) {
    using namespace davsim;
    const uint64_t bits = bits_of(converted<ElementOf<D>>(value));
    Vector(isa::VectorOp::Vdups, kTypeOf<D>).scalar(bits).mask(mask).into(value_of(d), options...);
}

// Of the first or the last lane of a register.
template <typename D, typename A, Pos End, typename... Options>
DAVSIM_INTRINSIC void vdup(D& d, A a, vector_bool mask, std::integral_constant<Pos, End>, Options... options) {
    using namespace davsim;
    Vector(isa::VectorOp::Vdup, kTypeOf<D>).variant(End).a(operand(a)).mask(mask).into(value_of(d), options...);
}

template <typename D, typename... Options>
DAVSIM_INTRINSIC void vci(D& d, davsim::ElementOf<D> first, Options...) {
    using namespace davsim;
    constexpr int kDirection = chosen<Order, Options...>(0);
    Vector(isa::VectorOp::Vci, kTypeOf<D>).variant(kDirection).scalar(bits_of(first)).into(value_of(d));
}
