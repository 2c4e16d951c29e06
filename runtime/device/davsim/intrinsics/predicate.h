// Intrinsics that make and combine predicates.
#pragma once

#include <davsim/intrinsics/issue.h>

#define DAVSIM_SET_PATTERN(name, lane)                                                          \
    template <Pat Pattern>                                                                      \
    DAVSIM_INTRINSIC vector_bool name(std::integral_constant<Pat, Pattern>) {                   \
        using namespace davsim;                                                                 \
        return Vector(isa::VectorOp::Pset, isa::Type::lane).variant(Pattern).issue_predicate(); \
    }
DAVSIM_SET_PATTERN(pset_b8, U8)
DAVSIM_SET_PATTERN(pset_b16, U16)
DAVSIM_SET_PATTERN(pset_b32, U32)
DAVSIM_SET_PATTERN(pge_b8, U8)
DAVSIM_SET_PATTERN(pge_b16, U16)
DAVSIM_SET_PATTERN(pge_b32, U32)
#undef DAVSIM_SET_PATTERN

// These set the first `count` lanes, and take them off the count.
#define DAVSIM_SET_FIRST(name, lane, lanes)                                                  \
    DAVSIM_INTRINSIC vector_bool name(uint32_t& count, decltype(POST_UPDATE)) {              \
        using namespace davsim;                                                              \
        const uint32_t active = count;                                                       \
        count = __builtin_elementwise_sub_sat(active, uint32_t{lanes});                      \
        return Vector(isa::VectorOp::Plt, isa::Type::lane).scalar(active).issue_predicate(); \
    }
DAVSIM_SET_FIRST(plt_b8, U8, 256)
DAVSIM_SET_FIRST(plt_b16, U16, 128)
DAVSIM_SET_FIRST(plt_b32, U32, 64)
#undef DAVSIM_SET_FIRST

#define DAVSIM_COMBINE(name, op)                                                                 \
    DAVSIM_INTRINSIC void name(vector_bool& d, vector_bool a, vector_bool b, vector_bool mask) { \
        using namespace davsim;                                                                  \
        Vector(isa::VectorOp::op, isa::Type::U8).a(a.value).b(b.value).mask(mask).into(d.value); \
    }
DAVSIM_COMBINE(pand, Pand)
DAVSIM_COMBINE(por, Por)
DAVSIM_COMBINE(pxor, Pxor)
DAVSIM_COMBINE(psel, Psel)
#undef DAVSIM_COMBINE

#define DAVSIM_RESIZE(name, op)                                                                         \
    template <HiloPart Half>                                                                            \
    DAVSIM_INTRINSIC void name(vector_bool& d, vector_bool a, std::integral_constant<HiloPart, Half>) { \
        using namespace davsim;                                                                         \
        Vector(isa::VectorOp::op, isa::Type::U8).variant(Half).a(a.value).into(d.value);                \
    }
DAVSIM_RESIZE(ppack, Ppack)
DAVSIM_RESIZE(punpack, Punpack)
#undef DAVSIM_RESIZE

#define DAVSIM_INTERLEAVE(name, op, lane)                                                               \
    DAVSIM_INTRINSIC void name(vector_bool& d0, vector_bool& d1, vector_bool a, vector_bool b) {        \
        using namespace davsim;                                                                         \
        Vector(isa::VectorOp::op, isa::Type::lane).a(a.value).b(b.value).into_pair(d0.value, d1.value); \
    }
DAVSIM_INTERLEAVE(pintlv_b8, Pintlv, U8)
DAVSIM_INTERLEAVE(pintlv_b16, Pintlv, U16)
DAVSIM_INTERLEAVE(pintlv_b32, Pintlv, U32)
DAVSIM_INTERLEAVE(pdintlv_b8, Pdintlv, U8)
DAVSIM_INTERLEAVE(pdintlv_b16, Pdintlv, U16)
DAVSIM_INTERLEAVE(pdintlv_b32, Pdintlv, U32)
#undef DAVSIM_INTERLEAVE

DAVSIM_INTRINSIC void pnot(vector_bool& d, vector_bool a, vector_bool mask) {
    using namespace davsim;
    Vector(isa::VectorOp::Pnot, isa::Type::U8).a(a.value).mask(mask).into(d.value);
}

DAVSIM_INTRINSIC void pmov(vector_bool& d, vector_bool a) { d = a; }
DAVSIM_INTRINSIC void pmov(vector_bool& d, vector_bool a, vector_bool mask) { pand(d, a, a, mask); }
