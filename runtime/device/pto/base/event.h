// Events: orderings between pipes, named by the operations at their two ends.
#pragma once

#include <pto/base/constants.h>

#include <type_traits>

namespace pto {

// clang-format off
enum class Op {
    SCALAR, VECTOR, TLOAD, TSTORE_VEC,
    TMOV_V2V, TCVT, TQUANT, TEXPANDS,
    TADD, TSUB, TMUL, TDIV, TMAX, TMIN, TAND, TOR, TXOR,
    TADDS, TSUBS, TMULS, TDIVS, TMAXS, TMINS, TANDS, TORS, TXORS,
    TABS, TNEG, TNOT, TRELU, TEXP, TLOG, TSQRT, TRSQRT, TRECIP,
    TROWSUM, TROWMAX, TROWMIN,
    TROWEXPAND, TROWEXPANDADD, TROWEXPANDSUB, TROWEXPANDMUL, TROWEXPANDDIV, TROWEXPANDMAX, TROWEXPANDMIN,
    TMOV_M2L, TMOV_M2R, TMOV_M2B, TEXTRACT_M2LR,
    TMATMUL, TMATMUL_MX, TGEMV, TGEMV_MX,
    TMOV_M2S, TMOV_A2V, TMOV_A2M, TSTORE_ACC,
};
// clang-format on

namespace detail {

AICORE constexpr pipe_t pipe_of(Op op) {
    switch (op) {
        case Op::SCALAR: return PIPE_S;
        case Op::TLOAD: return PIPE_MTE2;
        case Op::TSTORE_VEC: return PIPE_MTE3;
        case Op::TMOV_M2L:
        case Op::TMOV_M2R:
        case Op::TMOV_M2B:
        case Op::TEXTRACT_M2LR: return PIPE_MTE1;
        case Op::TMATMUL:
        case Op::TMATMUL_MX:
        case Op::TGEMV:
        case Op::TGEMV_MX: return PIPE_M;
        case Op::TMOV_M2S:
        case Op::TMOV_A2V:
        case Op::TMOV_A2M:
        case Op::TSTORE_ACC: return PIPE_FIX;
        default: return PIPE_V;
    }
}

// The scalar unit and V keep their own work in order.
template <pipe_t Pipe>
PTO_INTERNAL void order_within() {
    if constexpr (Pipe != PIPE_S && Pipe != PIPE_V) pipe_barrier(Pipe);
}

}  // namespace detail

// What every operation returns, to be assigned to an Event.
struct RecordEvent {};

// Sets its flag only when it is waited for. It then needs no id of its own, at the price of also waiting for what
// the first pipe was given between Record and Wait.
template <Op First, Op Then>
struct Event {
    Event() = default;
    PTO_INTERNAL Event(RecordEvent) { Record(); }

    PTO_INTERNAL void Record() {}

    PTO_INTERNAL void Wait() {
        constexpr pipe_t kFrom = detail::pipe_of(First);
        constexpr pipe_t kTo = detail::pipe_of(Then);
        if constexpr (kFrom == kTo) {
            detail::order_within<kFrom>();
        } else {
            // Kernels leave ids 6 and 7 to libraries.
            set_flag(kFrom, kTo, EVENT_ID7);
            wait_flag(kFrom, kTo, EVENT_ID7);
        }
    }
};

namespace detail {

template <typename T>
inline constexpr bool kIsEvent = false;
template <Op First, Op Then>
inline constexpr bool kIsEvent<Event<First, Then>> = true;

// The result of an overload that takes part only if it `Applies`, and if its last arguments are all events.
template <bool Applies, typename... Events>
using RecordIf = std::enable_if_t<Applies && (kIsEvent<Events> && ...), RecordEvent>;

}  // namespace detail

template <typename... Events>
PTO_INST void TSYNC(Events&... events) {
    (events.Wait(), ...);
}

template <Op Code>
PTO_INST void TSYNC() {
    detail::order_within<detail::pipe_of(Code)>();
}

}  // namespace pto
