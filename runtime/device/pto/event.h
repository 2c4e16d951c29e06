// Events: orderings between pipes, named by the operations at their two ends.
#pragma once

#include <pto/common/constants.hpp>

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
};
// clang-format on

namespace detail {

AICORE constexpr pipe_t pipe_of(Op op) {
    switch (op) {
        case Op::SCALAR: return PIPE_S;
        case Op::TLOAD: return PIPE_MTE2;
        case Op::TSTORE_VEC: return PIPE_MTE3;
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

template <typename... Events>
PTO_INST void TSYNC(Events&... events) {
    (events.Wait(), ...);
}

template <Op Code>
PTO_INST void TSYNC() {
    detail::order_within<detail::pipe_of(Code)>();
}

}  // namespace pto
