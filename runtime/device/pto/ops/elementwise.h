// Element-wise operations on tiles and scalars. Each computes the destination's valid region on V.
#pragma once

#include <pto/ops/map.h>

namespace pto {

// Two tiles

template <typename Dst, typename Src0, typename Src1, typename... Events>
PTO_INST RecordEvent TADD(Dst& dst, Src0& src0, Src1& src1, Events&... events) {
    TSYNC(events...);
    return detail::map<Op::TADD>(dst, detail::elements(src0), detail::elements(src1));
}

template <typename Dst, typename Src0, typename Src1, typename... Events>
PTO_INST RecordEvent TSUB(Dst& dst, Src0& src0, Src1& src1, Events&... events) {
    TSYNC(events...);
    return detail::map<Op::TSUB>(dst, detail::elements(src0), detail::elements(src1));
}

template <typename Dst, typename Src0, typename Src1, typename... Events>
PTO_INST RecordEvent TMUL(Dst& dst, Src0& src0, Src1& src1, Events&... events) {
    TSYNC(events...);
    return detail::map<Op::TMUL>(dst, detail::elements(src0), detail::elements(src1));
}

template <auto Precision = DivAlgorithm::DEFAULT, typename Dst, typename Src0, typename Src1, typename... Events>
PTO_INST RecordEvent TDIV(Dst& dst, Src0& src0, Src1& src1, Events&... events) {
    detail::require_default_precision<Precision>();
    TSYNC(events...);
    return detail::map<Op::TDIV>(dst, detail::elements(src0), detail::elements(src1));
}

template <typename Dst, typename Src0, typename Src1, typename... Events>
PTO_INST RecordEvent TMAX(Dst& dst, Src0& src0, Src1& src1, Events&... events) {
    TSYNC(events...);
    return detail::map<Op::TMAX>(dst, detail::elements(src0), detail::elements(src1));
}

template <typename Dst, typename Src0, typename Src1, typename... Events>
PTO_INST RecordEvent TMIN(Dst& dst, Src0& src0, Src1& src1, Events&... events) {
    TSYNC(events...);
    return detail::map<Op::TMIN>(dst, detail::elements(src0), detail::elements(src1));
}

template <typename Dst, typename Src0, typename Src1, typename... Events>
PTO_INST RecordEvent TAND(Dst& dst, Src0& src0, Src1& src1, Events&... events) {
    TSYNC(events...);
    return detail::map<Op::TAND>(dst, detail::elements(src0), detail::elements(src1));
}

template <typename Dst, typename Src0, typename Src1, typename... Events>
PTO_INST RecordEvent TOR(Dst& dst, Src0& src0, Src1& src1, Events&... events) {
    TSYNC(events...);
    return detail::map<Op::TOR>(dst, detail::elements(src0), detail::elements(src1));
}

template <typename Dst, typename Src0, typename Src1, typename Tmp, typename... Events>
PTO_INST RecordEvent TXOR(Dst& dst, Src0& src0, Src1& src1, Tmp& /*tmp*/, Events&... events) {
    TSYNC(events...);
    return detail::map<Op::TXOR>(dst, detail::elements(src0), detail::elements(src1));
}

// A tile and a scalar

template <typename Dst, typename Src, typename... Events>
PTO_INST RecordEvent TADDS(Dst& dst, Src& src, typename Src::DType scalar, Events&... events) {
    TSYNC(events...);
    return detail::map<Op::TADD>(dst, detail::elements(src), detail::constant(scalar));
}

template <typename Dst, typename Src, typename... Events>
PTO_INST RecordEvent TSUBS(Dst& dst, Src& src, typename Src::DType scalar, Events&... events) {
    TSYNC(events...);
    return detail::map<Op::TSUB>(dst, detail::elements(src), detail::constant(scalar));
}

template <typename Dst, typename Src, typename... Events>
PTO_INST RecordEvent TMULS(Dst& dst, Src& src, typename Src::DType scalar, Events&... events) {
    TSYNC(events...);
    return detail::map<Op::TMUL>(dst, detail::elements(src), detail::constant(scalar));
}

template <auto Precision = DivAlgorithm::DEFAULT, typename Dst, typename Src, typename... Events>
PTO_INST RecordEvent TDIVS(Dst& dst, Src& src, typename Src::DType scalar, Events&... events) {
    detail::require_default_precision<Precision>();
    TSYNC(events...);
    return detail::map<Op::TDIV>(dst, detail::elements(src), detail::constant(scalar));
}

template <auto Precision = DivAlgorithm::DEFAULT, typename Dst, typename Src, typename... Events>
PTO_INST RecordEvent TDIVS(Dst& dst, typename Dst::DType scalar, Src& src, Events&... events) {
    detail::require_default_precision<Precision>();
    TSYNC(events...);
    return detail::map<Op::TDIV>(dst, detail::constant(scalar), detail::elements(src));
}

template <typename Dst, typename Src, typename... Events>
PTO_INST RecordEvent TMAXS(Dst& dst, Src& src, typename Src::DType scalar, Events&... events) {
    TSYNC(events...);
    return detail::map<Op::TMAX>(dst, detail::elements(src), detail::constant(scalar));
}

template <typename Dst, typename Src, typename... Events>
PTO_INST RecordEvent TMINS(Dst& dst, Src& src, typename Src::DType scalar, Events&... events) {
    TSYNC(events...);
    return detail::map<Op::TMIN>(dst, detail::elements(src), detail::constant(scalar));
}

template <typename Dst, typename Src, typename... Events>
PTO_INST RecordEvent TANDS(Dst& dst, Src& src, typename Src::DType scalar, Events&... events) {
    TSYNC(events...);
    return detail::map<Op::TAND>(dst, detail::elements(src), detail::constant(scalar));
}

template <typename Dst, typename Src, typename... Events>
PTO_INST RecordEvent TORS(Dst& dst, Src& src, typename Src::DType scalar, Events&... events) {
    TSYNC(events...);
    return detail::map<Op::TOR>(dst, detail::elements(src), detail::constant(scalar));
}

template <typename Dst, typename Src, typename Tmp, typename... Events>
PTO_INST RecordEvent TXORS(Dst& dst, Src& src, typename Src::DType scalar, Tmp& /*tmp*/, Events&... events) {
    TSYNC(events...);
    return detail::map<Op::TXOR>(dst, detail::elements(src), detail::constant(scalar));
}

template <typename Dst, typename... Events>
PTO_INST RecordEvent TEXPANDS(Dst& dst, typename Dst::DType scalar, Events&... events) {
    TSYNC(events...);
    if constexpr (detail::kIsDn<Dst>) {
        Tile<TileType::Vec, typename Dst::DType, Dst::Cols, Dst::Rows, BLayout::RowMajor, DYNAMIC, DYNAMIC> transposed(
            dst.GetValidCol(), dst.GetValidRow());
        transposed.data() = dst.data();
        return TEXPANDS(transposed, scalar);
    } else {
        return detail::map<Op::TMOV_V2V>(dst, detail::constant(scalar));
    }
}

// One tile

template <typename Dst, typename Src, typename... Events>
PTO_INST RecordEvent TABS(Dst& dst, Src& src, Events&... events) {
    TSYNC(events...);
    return detail::map<Op::TABS>(dst, detail::elements(src));
}

template <typename Dst, typename Src, typename... Events>
PTO_INST RecordEvent TNEG(Dst& dst, Src& src, Events&... events) {
    TSYNC(events...);
    return detail::map<Op::TNEG>(dst, detail::elements(src));
}

template <typename Dst, typename Src, typename... Events>
PTO_INST RecordEvent TNOT(Dst& dst, Src& src, Events&... events) {
    TSYNC(events...);
    return detail::map<Op::TNOT>(dst, detail::elements(src));
}

template <typename Dst, typename Src, typename... Events>
PTO_INST RecordEvent TRELU(Dst& dst, Src& src, Events&... events) {
    TSYNC(events...);
    return detail::map<Op::TRELU>(dst, detail::elements(src));
}

template <auto Precision = ExpAlgorithm::DEFAULT, typename Dst, typename Src, typename... Events>
PTO_INST RecordEvent TEXP(Dst& dst, Src& src, Events&... events) {
    detail::require_default_precision<Precision>();
    TSYNC(events...);
    return detail::map<Op::TEXP>(dst, detail::elements(src));
}

template <auto Precision = LogAlgorithm::DEFAULT, typename Dst, typename Src, typename... Events>
PTO_INST RecordEvent TLOG(Dst& dst, Src& src, Events&... events) {
    detail::require_default_precision<Precision>();
    TSYNC(events...);
    return detail::map<Op::TLOG>(dst, detail::elements(src));
}

template <auto Precision = SqrtAlgorithm::DEFAULT, typename Dst, typename Src, typename... Events>
PTO_INST RecordEvent TSQRT(Dst& dst, Src& src, Events&... events) {
    detail::require_default_precision<Precision>();
    TSYNC(events...);
    return detail::map<Op::TSQRT>(dst, detail::elements(src));
}

template <auto Precision = RecipAlgorithm::DEFAULT, typename Dst, typename Src, typename... Events>
PTO_INST RecordEvent TRECIP(Dst& dst, Src& src, Events&... events) {
    detail::require_default_precision<Precision>();
    TSYNC(events...);
    return detail::map<Op::TDIV>(dst, detail::constant<typename Dst::DType>(1), detail::elements(src));
}

template <auto Precision = RsqrtAlgorithm::DEFAULT, typename Dst, typename Src, typename... Events>
PTO_INST RecordEvent TRSQRT(Dst& dst, Src& src, Events&... events) {
    detail::require_default_precision<Precision>();
    TSYNC(events...);
    return detail::map<Op::TRSQRT>(dst, detail::constant<typename Dst::DType>(1), detail::elements(src));
}

template <auto Precision = RsqrtAlgorithm::DEFAULT, typename Dst, typename Src, typename Tmp, detail::IfTile<Tmp> = 0,
          typename... Events>
PTO_INST RecordEvent TRSQRT(Dst& dst, Src& src, Tmp& /*tmp*/, Events&... events) {
    return TRSQRT<Precision>(dst, src, events...);
}

}  // namespace pto
