// Address registers, and the loads and stores that take their offset from one.
#pragma once

#include <davsim/intrinsics/load_store.h>

// The compiler replaces this with the iterations so far of an enclosing vector loop. Level 0 is the innermost.
extern "C" uint32_t davsim_loop_counter(uint32_t level) noexcept;

// Both are in bytes.
struct vector_address {
    int32_t offset = 0;
    uint32_t step = 0;  // of the innermost loop
};

namespace davsim {

// The last stride is the innermost loop's.
template <typename... Strides>
DAVSIM_INTRINSIC vector_address follow_loops(uint32_t element, uint32_t stride, Strides... inner) {
    static_assert(sizeof...(inner) < 4, "an address register follows at most four loops");
    vector_address address{0, stride * element};
    if constexpr (sizeof...(inner) > 0) address = follow_loops(element, inner...);
    address.offset += static_cast<int32_t>(davsim_loop_counter(sizeof...(inner)) * stride * element);
    return address;
}

template <typename T>
DAVSIM_INTRINSIC __ubuf__ T* plus(__ubuf__ T* pointer, vector_address address) {
    return (__ubuf__ T*)(ub_offset(pointer) + address.offset);
}

}  // namespace davsim

#define DAVSIM_FOLLOW_LOOPS(name, element)                                       \
    template <typename... Strides>                                               \
    DAVSIM_INTRINSIC vector_address name(Strides... strides) {                   \
        return davsim::follow_loops(element, static_cast<uint32_t>(strides)...); \
    }
DAVSIM_FOLLOW_LOOPS(vag_b8, 1)
DAVSIM_FOLLOW_LOOPS(vag_b16, 2)
DAVSIM_FOLLOW_LOOPS(vag_b32, 4)
#undef DAVSIM_FOLLOW_LOOPS

template <typename D, typename T, typename How>
DAVSIM_INTRINSIC void vld(D& d, __ubuf__ T* from, vector_address address, How how) {
    vlds(d, davsim::plus(from, address), 0, how);
}

template <typename D0, typename D1, typename T, typename How>
DAVSIM_INTRINSIC void vld(D0& even, D1& odd, __ubuf__ T* from, vector_address address, How how) {
    vlds(even, odd, davsim::plus(from, address), 0, how);
}

template <typename A, typename T, typename How>
DAVSIM_INTRINSIC void vst(A&& a, __ubuf__ T* to, vector_address address, How how, vector_bool mask) {
    vsts(a, davsim::plus(to, address), 0, how, mask);
}

template <typename A, typename T, typename How>
DAVSIM_INTRINSIC void vst(A&& even, davsim::RegisterOf<A> odd, __ubuf__ T* to, vector_address address, How how,
                          vector_bool mask) {
    vsts(even, odd, davsim::plus(to, address), 0, how, mask);
}

template <typename T>
DAVSIM_INTRINSIC void vlda(vector_align& align, __ubuf__ T* from, vector_address address) {
    vldas(align, davsim::plus(from, address));
}

template <typename D, typename T>
DAVSIM_INTRINSIC void vldu(D& d, vector_align& align, vector_address address, __ubuf__ T* from, uint32_t /*unused*/) {
    vldus(d, align, davsim::plus(from, address));
}

// The register gives this one only its count, and the pointer keeps the place. So vsta has no use for the register.
template <typename A, typename Pointer, typename... Options>
DAVSIM_INTRINSIC void vstu(vector_align& align, vector_address address, A&& a, Pointer&& to, Options... options) {
    vstus(align, address.step / sizeof(*to), a, to, options...);
}

template <typename T>
DAVSIM_INTRINSIC void vsta(vector_align& align, __ubuf__ T* to, vector_address) {
    vstas(align, to, 0);
}
