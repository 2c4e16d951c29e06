// Calls of vector functions, of either kind.
#pragma once

template <auto Function, typename... Arguments>
__aicore__ inline void asc_vf_call(Arguments&&... arguments) {
    Function(arguments...);
}

// Queues one block of threads on V. The cube core of a mixed kernel runs the same source, and has none.
template <auto Function, typename... Arguments>
__aicore__ inline void asc_vf_call([[maybe_unused]] dim3 threads, [[maybe_unused]] Arguments&&... arguments) {
#ifdef __DAV_VEC__
    cce::async_invoke<Function>(threads, arguments...);
#endif
}
