// TSTORE and TMOV from Acc tiles, on FIX. Each comes plain, with a parameter for all columns and with a Scaling tile,
// and again with an STPhase in front. `Options` are an AtomicType or an AccToVecMode, then a ReluPreMode.
#pragma once

#include <pto/matrix/fixpipe.h>

namespace pto {

template <typename Acc, typename Dst, auto... Options, typename... Events>
PTO_INST detail::RecordIf<Acc::Loc == TileType::Acc, Events...> TSTORE(Dst& dst, Acc& src, Events&... events) {
    return detail::store_result<Options...>(dst, src, detail::Unscaled{}, events...);
}

template <STPhase Phase, typename Acc, typename Dst, auto... Options, typename... Events>
PTO_INST detail::RecordIf<Acc::Loc == TileType::Acc, Events...> TSTORE(Dst& dst, Acc& src, Events&... events) {
    return detail::store_result<Phase, Options...>(dst, src, detail::Unscaled{}, events...);
}

template <typename Acc, typename Dst, auto... Options, typename... Events>
PTO_INST detail::RecordIf<Acc::Loc == TileType::Acc, Events...> TSTORE(Dst& dst, Acc& src, uint64_t parameter,
                                                                       Events&... events) {
    return detail::store_result<Options...>(dst, src, parameter, events...);
}

template <STPhase Phase, typename Acc, typename Dst, auto... Options, typename... Events>
PTO_INST detail::RecordIf<Acc::Loc == TileType::Acc, Events...> TSTORE(Dst& dst, Acc& src, uint64_t parameter,
                                                                       Events&... events) {
    return detail::store_result<Phase, Options...>(dst, src, parameter, events...);
}

template <typename Acc, typename Dst, typename Scaling, auto... Options, typename... Events>
PTO_INST RecordEvent TSTORE_FP(Dst& dst, Acc& src, Scaling& parameters, Events&... events) {
    return detail::store_result<Options...>(dst, src, parameters, events...);
}

template <STPhase Phase, typename Acc, typename Dst, typename Scaling, auto... Options, typename... Events>
PTO_INST RecordEvent TSTORE_FP(Dst& dst, Acc& src, Scaling& parameters, Events&... events) {
    return detail::store_result<Phase, Options...>(dst, src, parameters, events...);
}

template <typename Dst, typename Acc, auto... Options, typename... Events>
PTO_INST detail::RecordIf<Acc::Loc == TileType::Acc, Events...> TMOV(Dst& dst, Acc& src, Events&... events) {
    return detail::move_result<Options...>(dst, src, detail::Unscaled{}, events...);
}

template <STPhase Phase, typename Dst, typename Acc, auto... Options, typename... Events>
PTO_INST detail::RecordIf<Acc::Loc == TileType::Acc, Events...> TMOV(Dst& dst, Acc& src, Events&... events) {
    return detail::move_result<Phase, Options...>(dst, src, detail::Unscaled{}, events...);
}

template <typename Dst, typename Acc, auto... Options, typename... Events>
PTO_INST detail::RecordIf<Acc::Loc == TileType::Acc, Events...> TMOV(Dst& dst, Acc& src, uint64_t parameter,
                                                                     Events&... events) {
    return detail::move_result<Options...>(dst, src, parameter, events...);
}

template <STPhase Phase, typename Dst, typename Acc, auto... Options, typename... Events>
PTO_INST detail::RecordIf<Acc::Loc == TileType::Acc, Events...> TMOV(Dst& dst, Acc& src, uint64_t parameter,
                                                                     Events&... events) {
    return detail::move_result<Phase, Options...>(dst, src, parameter, events...);
}

template <typename Dst, typename Acc, typename Scaling, auto... Options, typename... Events>
PTO_INST detail::RecordIf<Acc::Loc == TileType::Acc && detail::kIsTile<Scaling>, Events...> TMOV(Dst& dst, Acc& src,
                                                                                                 Scaling& parameters,
                                                                                                 Events&... events) {
    return detail::move_result<Options...>(dst, src, parameters, events...);
}

template <STPhase Phase, typename Dst, typename Acc, typename Scaling, auto... Options, typename... Events>
PTO_INST detail::RecordIf<Acc::Loc == TileType::Acc && detail::kIsTile<Scaling>, Events...> TMOV(Dst& dst, Acc& src,
                                                                                                 Scaling& parameters,
                                                                                                 Events&... events) {
    return detail::move_result<Phase, Options...>(dst, src, parameters, events...);
}

template <typename Dst, typename Acc, typename Scaling, auto... Options, typename... Events>
PTO_INST RecordEvent TMOV_FP(Dst& dst, Acc& src, Scaling& parameters, Events&... events) {
    return detail::move_result<Options...>(dst, src, parameters, events...);
}

template <STPhase Phase, typename Dst, typename Acc, typename Scaling, auto... Options, typename... Events>
PTO_INST RecordEvent TMOV_FP(Dst& dst, Acc& src, Scaling& parameters, Events&... events) {
    return detail::move_result<Phase, Options...>(dst, src, parameters, events...);
}

}  // namespace pto
