// The arithmetic that compiled SIMT code asks for.
#include "davsim/thread_math.h"
#include "davsim/threads.h"
#include "isa/threads/arithmetic.h"

uint32_t davsim_thread_math(const davsim::isa::Site* /*site*/, davsim::isa::ThreadMath function, uint32_t type,
                            uint32_t a, uint32_t b, uint32_t c) {
    using namespace davsim::isa;
    return thread_math(function, static_cast<Type>(type), a, b, c, Ctrl{davsim_thread.ctrl});
}

uint64_t davsim_thread_convert(const davsim::isa::Site* /*site*/, uint32_t to, uint32_t from, uint32_t rounding,
                               uint32_t saturation, uint64_t bits) {
    using namespace davsim::isa;
    return thread_convert(static_cast<Type>(to), static_cast<Type>(from), static_cast<Rounding>(rounding),
                          static_cast<Saturation>(saturation), bits, Ctrl{davsim_thread.ctrl});
}
