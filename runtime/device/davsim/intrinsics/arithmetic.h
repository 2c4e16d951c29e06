// Element-wise vector intrinsics, comparisons, reductions and conversions.
//
// Each macro stamps out the functions that share one list of operands. They must be functions, and not objects of a
// class template, because users give their own kernels names such as vadd. D and A are registers or wrappers of them.
#pragma once

#include <davsim/intrinsics/issue.h>

#define DAVSIM_UNARY(name, op)                                                                        \
    template <typename D, typename... Options>                                                        \
    DAVSIM_INTRINSIC void name(D& d, davsim::RegisterOf<D> a, vector_bool mask, Options... options) { \
        using namespace davsim;                                                                       \
        Vector(isa::VectorOp::op, kTypeOf<D>).a(a.value).mask(mask).into(value_of(d), options...);    \
    }
DAVSIM_UNARY(vabs, Vabs)
DAVSIM_UNARY(vneg, Vneg)
DAVSIM_UNARY(vnot, Vnot)
DAVSIM_UNARY(vrelu, Vrelu)
DAVSIM_UNARY(vexp, Vexp)
DAVSIM_UNARY(vln, Vln)
DAVSIM_UNARY(vsqrt, Vsqrt)
#undef DAVSIM_UNARY

#define DAVSIM_BINARY(name, op)                                                                               \
    template <typename D, typename... Options>                                                                \
    DAVSIM_INTRINSIC void name(D& d, davsim::RegisterOf<D> a, davsim::RegisterOf<D> b, vector_bool mask,      \
                               Options... options) {                                                          \
        using namespace davsim;                                                                               \
        Vector(isa::VectorOp::op, kTypeOf<D>).a(a.value).b(b.value).mask(mask).into(value_of(d), options...); \
    }
DAVSIM_BINARY(vadd, Vadd)
DAVSIM_BINARY(vsub, Vsub)
DAVSIM_BINARY(vmul, Vmul)
DAVSIM_BINARY(vdiv, Vdiv)
DAVSIM_BINARY(vmax, Vmax)
DAVSIM_BINARY(vmin, Vmin)
DAVSIM_BINARY(vand, Vand)
DAVSIM_BINARY(vor, Vor)
DAVSIM_BINARY(vxor, Vxor)
DAVSIM_BINARY(vabsdif, Vabsdif)
DAVSIM_BINARY(vmod, Vmod)
DAVSIM_BINARY(vprelu, Vprelu)
#undef DAVSIM_BINARY

#define DAVSIM_WITH_SCALAR(name, op)                                                                                  \
    template <typename D, typename... Options>                                                                        \
    DAVSIM_INTRINSIC void name(D& d, davsim::RegisterOf<D> a, davsim::ElementOf<D> b, vector_bool mask,               \
                               Options... options) {                                                                  \
        using namespace davsim;                                                                                       \
        Vector(isa::VectorOp::op, kTypeOf<D>).a(a.value).scalar(bits_of(b)).mask(mask).into(value_of(d), options...); \
    }
DAVSIM_WITH_SCALAR(vadds, Vadds)
DAVSIM_WITH_SCALAR(vmuls, Vmuls)
DAVSIM_WITH_SCALAR(vmaxs, Vmaxs)
DAVSIM_WITH_SCALAR(vmins, Vmins)
DAVSIM_WITH_SCALAR(vlrelu, Vlrelu)
#undef DAVSIM_WITH_SCALAR

#define DAVSIM_SHIFT(name, op)                                                                                    \
    template <typename D, typename B, typename... Options>                                                        \
    DAVSIM_INTRINSIC void name(D& d, davsim::RegisterOf<D> a, B&& by, vector_bool mask, Options... options) {     \
        using namespace davsim;                                                                                   \
        static_assert(sizeof(ElementOf<B>) == sizeof(ElementOf<D>), "shifts must be as wide as the elements");    \
        Vector(isa::VectorOp::op, kTypeOf<D>).a(a.value).b(operand(by)).mask(mask).into(value_of(d), options...); \
    }
DAVSIM_SHIFT(vshl, Vshl)
DAVSIM_SHIFT(vshr, Vshr)
#undef DAVSIM_SHIFT

#define DAVSIM_SHIFT_BY_SCALAR(name, op)                                                                          \
    template <typename D, typename... Options>                                                                    \
    DAVSIM_INTRINSIC void name(D& d, davsim::RegisterOf<D> a, int16_t by, vector_bool mask, Options... options) { \
        using namespace davsim;                                                                                   \
        Vector(isa::VectorOp::op, kTypeOf<D>).a(a.value).scalar(by).mask(mask).into(value_of(d), options...);     \
    }
DAVSIM_SHIFT_BY_SCALAR(vshls, Vshls)
DAVSIM_SHIFT_BY_SCALAR(vshrs, Vshrs)
#undef DAVSIM_SHIFT_BY_SCALAR

#define DAVSIM_COMPARE(name, how)                                                                  \
    template <typename A>                                                                          \
    DAVSIM_INTRINSIC void name(vector_bool& d, A&& a, davsim::RegisterOf<A> b, vector_bool mask) { \
        using namespace davsim;                                                                    \
        Vector(isa::VectorOp::Vcmp, kTypeOf<A>)                                                    \
            .variant(isa::Comparison::how)                                                         \
            .a(operand(a))                                                                         \
            .b(b.value)                                                                            \
            .mask(mask)                                                                            \
            .into(d.value);                                                                        \
    }
DAVSIM_COMPARE(vcmp_eq, Equal)
DAVSIM_COMPARE(vcmp_ne, NotEqual)
DAVSIM_COMPARE(vcmp_lt, Less)
DAVSIM_COMPARE(vcmp_le, LessEqual)
DAVSIM_COMPARE(vcmp_gt, Greater)
DAVSIM_COMPARE(vcmp_ge, GreaterEqual)
#undef DAVSIM_COMPARE

#define DAVSIM_COMPARE_WITH_SCALAR(name, how)                                                     \
    template <typename A>                                                                         \
    DAVSIM_INTRINSIC void name(vector_bool& d, A&& a, davsim::ElementOf<A> b, vector_bool mask) { \
        using namespace davsim;                                                                   \
        Vector(isa::VectorOp::Vcmps, kTypeOf<A>)                                                  \
            .variant(isa::Comparison::how)                                                        \
            .a(operand(a))                                                                        \
            .scalar(bits_of(b))                                                                   \
            .mask(mask)                                                                           \
            .into(d.value);                                                                       \
    }
DAVSIM_COMPARE_WITH_SCALAR(vcmps_eq, Equal)
DAVSIM_COMPARE_WITH_SCALAR(vcmps_ne, NotEqual)
DAVSIM_COMPARE_WITH_SCALAR(vcmps_lt, Less)
DAVSIM_COMPARE_WITH_SCALAR(vcmps_le, LessEqual)
DAVSIM_COMPARE_WITH_SCALAR(vcmps_gt, Greater)
DAVSIM_COMPARE_WITH_SCALAR(vcmps_ge, GreaterEqual)
#undef DAVSIM_COMPARE_WITH_SCALAR

#define DAVSIM_REDUCE(name, op)                                                                                        \
    template <typename D, typename A, typename... Options>                                                             \
    DAVSIM_INTRINSIC void name(D& d, A&& a, vector_bool mask, Options... options) {                                    \
        using namespace davsim;                                                                                        \
        Vector(isa::VectorOp::op, kTypeOf<D>).from(kTypeOf<A>).a(operand(a)).mask(mask).into(value_of(d), options...); \
    }
DAVSIM_REDUCE(vcadd, Vcadd)
DAVSIM_REDUCE(vcmax, Vcmax)
DAVSIM_REDUCE(vcmin, Vcmin)
DAVSIM_REDUCE(vcgadd, Vcgadd)
DAVSIM_REDUCE(vcgmax, Vcgmax)
DAVSIM_REDUCE(vcgmin, Vcgmin)
DAVSIM_REDUCE(vcpadd, Vcpadd)
#undef DAVSIM_REDUCE

template <typename D>
DAVSIM_INTRINSIC void vsel(D& d, davsim::RegisterOf<D> if_set, davsim::RegisterOf<D> if_clear, vector_bool mask) {
    using namespace davsim;
    Vector(isa::VectorOp::Vsel, kTypeOf<D>).a(if_set.value).b(if_clear.value).mask(mask).into(value_of(d));
}

template <typename D, typename A, typename... Options>
DAVSIM_INTRINSIC void vcvt(D& d, A&& a, vector_bool mask, Options... options) {
    using namespace davsim;
    constexpr int kSlot = chosen<Part, Options...>(chosen<Part_T, Options...>(0));
    Vector(isa::VectorOp::Vcvt, kTypeOf<D>)
        .from(kTypeOf<A>)
        .variant(kSlot)
        .rounding(options...)
        .a(operand(a))
        .mask(mask)
        .into(value_of(d), options...);
}

template <typename D, typename Round, typename... Options>
DAVSIM_INTRINSIC void vtrc(D& d, davsim::RegisterOf<D> a, Round round, vector_bool mask, Options... options) {
    using namespace davsim;
    Vector(isa::VectorOp::Vtrc, kTypeOf<D>).rounding(round).a(a.value).mask(mask).into(value_of(d), options...);
}
