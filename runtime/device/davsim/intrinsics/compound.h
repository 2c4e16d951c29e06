// Vector intrinsics that accumulate, carry, count, or join arithmetic with a conversion.
#pragma once

#include <davsim/intrinsics/arithmetic.h>

#define DAVSIM_ACCUMULATING(name, op)                                                                    \
    template <typename D, typename... Options>                                                           \
    DAVSIM_INTRINSIC void name(D& d, davsim::RegisterOf<D> a, davsim::RegisterOf<D> b, vector_bool mask, \
                               Options... options) {                                                     \
        using namespace davsim;                                                                          \
        Vector(isa::VectorOp::op, kTypeOf<D>)                                                            \
            .a(a.value)                                                                                  \
            .b(b.value)                                                                                  \
            .c(operand(d))                                                                               \
            .mask(mask)                                                                                  \
            .into(value_of(d), options...);                                                              \
    }
DAVSIM_ACCUMULATING(vmula, Vmula)
DAVSIM_ACCUMULATING(vmadd, Vmadd)
#undef DAVSIM_ACCUMULATING

template <typename D, typename... Options>
DAVSIM_INTRINSIC void vaxpy(D& d, davsim::RegisterOf<D> a, davsim::ElementOf<D> factor, vector_bool mask,
                            Options... options) {
    using namespace davsim;
    Vector(isa::VectorOp::Vaxpy, kTypeOf<D>)
        .a(a.value)
        .scalar(bits_of(factor))
        .c(operand(d))
        .mask(mask)
        .into(value_of(d), options...);
}

template <typename D, typename H>
DAVSIM_INTRINSIC void vmull(D& low, H& high, davsim::RegisterOf<D> a, davsim::RegisterOf<D> b, vector_bool mask) {
    using namespace davsim;
    Vector(isa::VectorOp::Vmull, kTypeOf<D>).a(a.value).b(b.value).mask(mask).into_pair(value_of(low), value_of(high));
}

#define DAVSIM_CARRYING(name, op, chained_name, chained_op)                                                         \
    template <typename D>                                                                                           \
    DAVSIM_INTRINSIC void name(vector_bool& carry, D& d, davsim::RegisterOf<D> a, davsim::RegisterOf<D> b,          \
                               vector_bool mask) {                                                                  \
        using namespace davsim;                                                                                     \
        Vector(isa::VectorOp::op, kTypeOf<D>).a(a.value).b(b.value).mask(mask).into_pair(value_of(d), carry.value); \
    }                                                                                                               \
    template <typename D>                                                                                           \
    DAVSIM_INTRINSIC void chained_name(vector_bool& carry, D& d, davsim::RegisterOf<D> a, davsim::RegisterOf<D> b,  \
                                       vector_bool incoming, vector_bool mask) {                                    \
        using namespace davsim;                                                                                     \
        Vector(isa::VectorOp::chained_op, kTypeOf<D>)                                                               \
            .a(a.value)                                                                                             \
            .b(b.value)                                                                                             \
            .c(incoming.value)                                                                                      \
            .mask(mask)                                                                                             \
            .into_pair(value_of(d), carry.value);                                                                   \
    }
DAVSIM_CARRYING(vaddc, Vaddc, vaddcs, Vaddcs)
DAVSIM_CARRYING(vsubc, Vsubc, vsubcs, Vsubcs)
#undef DAVSIM_CARRYING

// An f32 source has no parts, and ignores the option.
template <typename D, typename A, typename... Options>
DAVSIM_INTRINSIC void vexpdif(D& d, A&& a, davsim::RegisterOf<A> b, vector_bool mask, Options... options) {
    using namespace davsim;
    constexpr int kSlot = kTypeOf<A> == kTypeOf<D> ? 0 : chosen<Part, Options...>(0);
    Vector(isa::VectorOp::Vexpdif, kTypeOf<D>)
        .from(kTypeOf<A>)
        .variant(kSlot)
        .a(operand(a))
        .b(b.value)
        .mask(mask)
        .into(value_of(d), options...);
}

template <typename D, typename A, typename... Options>
DAVSIM_INTRINSIC void vmulscvt(D& d, A&& a, davsim::ElementOf<A> factor, vector_bool mask, Options... options) {
    using namespace davsim;
    constexpr int kSlot = chosen<Part, Options...>(0);
    Vector(isa::VectorOp::Vmulscvt, kTypeOf<D>)
        .from(kTypeOf<A>)
        .variant(kSlot)
        .a(operand(a))
        .scalar(bits_of(factor))
        .mask(mask)
        .into(value_of(d), options...);
}

#define DAVSIM_NAMED_CONVERSION(name, From, To)                                        \
    template <typename... Options>                                                     \
    DAVSIM_INTRINSIC void name(To(&d), From a, vector_bool mask, Options... options) { \
        vcvt(d, a, mask, options...);                                                  \
    }
DAVSIM_NAMED_CONVERSION(vcvt_f162s4, vector_f16, vector_s4x2)
DAVSIM_NAMED_CONVERSION(vcvt_s162s4, vector_s16, vector_s4x2)
DAVSIM_NAMED_CONVERSION(vcvt_s42f16, vector_s4x2, vector_f16)
DAVSIM_NAMED_CONVERSION(vcvt_s42bf16, vector_s4x2, vector_bf16)
DAVSIM_NAMED_CONVERSION(vcvt_s42s16, vector_s4x2, vector_s16)
#undef DAVSIM_NAMED_CONVERSION

template <typename D, typename... Options>
DAVSIM_INTRINSIC void vsqz(D& d, davsim::RegisterOf<D> a, vector_bool mask, Options...) {
    using namespace davsim;
    constexpr int kStored = chosen<StoreMode, Options...>(0);
    Vector(isa::VectorOp::Vsqz, kTypeOf<D>).variant(kStored).a(a.value).mask(mask).into(value_of(d));
}

template <typename D>
DAVSIM_INTRINSIC void vusqz(D& d, vector_bool mask) {
    using namespace davsim;
    Vector(isa::VectorOp::Vusqz, kTypeOf<D>).mask(mask).into(value_of(d));
}

#define DAVSIM_HISTOGRAM(name, op)                                                \
    template <Bin kHalf>                                                          \
    DAVSIM_INTRINSIC void name(vector_u16& counts, vector_u8 a, vector_bool mask, \
                               std::integral_constant<Bin, kHalf>) {              \
        using namespace davsim;                                                   \
        Vector(isa::VectorOp::op, isa::Type::U16)                                 \
            .from(isa::Type::U8)                                                  \
            .variant(kHalf)                                                       \
            .a(a.value)                                                           \
            .c(counts.value)                                                      \
            .mask(mask)                                                           \
            .into(counts.value);                                                  \
    }
DAVSIM_HISTOGRAM(chistv2, Chistv2)
DAVSIM_HISTOGRAM(dhistv2, Dhistv2)
#undef DAVSIM_HISTOGRAM
