// clock(), time stamps, and the marks for the vendor's profiler. See docs/printing.md.
#pragma once

#include <davsim/debug_calls.h>

namespace __asc_aicore {

__aicore__ inline void asc_time_stamp([[maybe_unused]] uint32_t label) {
#ifdef ASCENDC_TIME_STAMP_ON
    davsim::print_time_stamp(label, get_sys_cnt());
#endif
}

__aicore__ inline void asc_prof_start() { bisheng::cce::metrics_prof_start(); }
__aicore__ inline void asc_prof_stop() { bisheng::cce::metrics_prof_stop(); }

template <pipe_t Pipe = PIPE_S>
__aicore__ inline void asc_mark_stamp(uint16_t index) {
    bisheng::cce::mark_stamp<Pipe>(index);
}

template <pipe_t Pipe = PIPE_S, uint16_t Index>
__aicore__ inline void asc_mark_stamp() {
    asc_mark_stamp<Pipe>(Index);
}

}  // namespace __asc_aicore

#define TRACE_START(...) bisheng::cce::mark_stamp(__VA_ARGS__)
#define TRACE_STOP(...) bisheng::cce::mark_stamp(__VA_ARGS__)
