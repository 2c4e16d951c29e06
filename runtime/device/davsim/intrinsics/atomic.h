// The scalar unit's atomic operations on GM. Each gives the value that it found.
#pragma once

#include <davsim/issue.h>

namespace davsim {

// Keeps a value from deciding T, which comes from the pointer.
template <typename T>
using Pointee = std::enable_if_t<std::is_arithmetic_v<T>, std::remove_cv_t<T>>;

}  // namespace davsim

template <typename T>
DAVSIM_INTRINSIC T atomicAdd(__gm__ T* address, davsim::Pointee<T> value) {
    return __atomic_fetch_add(address, value, __ATOMIC_RELAXED);
}
