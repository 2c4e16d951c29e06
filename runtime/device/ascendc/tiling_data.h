// How a kernel reads its tiling data. The vendor's build generates these macros, so they serve its library too. The
// compiler includes this in a source that uses one and does not define it.
#pragma once

#include <davsim/prelude.h>

namespace AscendC::detail {

// The compiler looks for this function, to list the struct's fields in the kernel binary.
template <typename T>
__aicore__ inline const __gm__ T* tiling_at(const __gm__ void* address) {
    return (const __gm__ T*)address;
}

// As on a card, a vector core takes the data through UB, and a cube core reads GM.
__aicore__ inline void copy_tiling(void* to, const __gm__ void* from, uint32_t bytes) {
#ifndef __DAV_CUBE__
    // A cube core may already be writing to the start of UB, so a mixed kernel uses the reserve at its top.
    constexpr uint32_t kReserve = 256 * 1024 - davsim::kUsableUbBytes;
#ifdef __MIX_CORE_AIC_RATION__
    const bool is_mixed = true;
#else
    const bool is_mixed = get_subblockdim() > 1;
#endif
    if (!is_mixed || bytes <= kReserve) {
        auto* staging = (__ubuf__ uint8_t*)uintptr_t{is_mixed ? davsim::kUsableUbBytes : 0};
        copy_gm_to_ubuf_align_v2(staging, from, 0, 1, bytes, 0, 0, false, 0, 0, 0);
        set_flag(PIPE_MTE2, PIPE_S, EVENT_ID0);
        wait_flag(PIPE_MTE2, PIPE_S, EVENT_ID0);
        __builtin_memcpy(to, staging, bytes);
        pipe_barrier(PIPE_ALL);
        return;
    }
#endif
    __builtin_memcpy(to, from, bytes);
    pipe_barrier(PIPE_ALL);
}

// Room for a T, whose constructor does not run.
template <typename T>
class TilingRoom {
public:
    __aicore__ T& copied_from(const __gm__ void* address) {
        copy_tiling(bytes_, address, sizeof(T));
        return *reinterpret_cast<T*>(bytes_);
    }
    __aicore__ const T* read_from(const __gm__ void* address) {
        __builtin_memcpy(bytes_, address, sizeof(T));
        return reinterpret_cast<const T*>(bytes_);
    }

private:
    alignas(8) alignas(T) uint8_t bytes_[sizeof(T)];
};

template <typename T>
struct MissingTiling {
    static_assert(sizeof(T*) == 0,
                  "GET_TILING_DATA needs a struct for this key: name one with REGISTER_TILING_DEFAULT in the kernel, "
                  "with REGISTER_TILING_DATA_CLASS in an operator's host code, or with -DDAVSIM_TILING_STRUCT=NAME");
};

}  // namespace AscendC::detail

// The compiler, or an operator's wrapper, defines a macro of this name if the key has a struct.
#ifndef DAVSIM_TILING_STRUCT
using DAVSIM_TILING_STRUCT = AscendC::detail::MissingTiling<void>;
#endif

template <typename T>
__aicore__ inline void InitTilingData(const __gm__ uint8_t* tiling, T* data) {
    AscendC::detail::copy_tiling(data, AscendC::detail::tiling_at<T>(tiling), sizeof(T));
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names
#define GET_TILING_DATA_WITH_STRUCT(Struct, name, tiling)     \
    ::AscendC::detail::TilingRoom<Struct> davsim_room_##name; \
    Struct& name = davsim_room_##name.copied_from(::AscendC::detail::tiling_at<Struct>((const __gm__ void*)(tiling)));

#ifdef DAVSIM_NO_TILING_STRUCT
#define GET_TILING_DATA(name, tiling)
#else
#define GET_TILING_DATA(name, tiling)                  \
    using davsim_struct_##name = DAVSIM_TILING_STRUCT; \
    GET_TILING_DATA_WITH_STRUCT(davsim_struct_##name, name, tiling)
#endif

#define GET_TILING_DATA_MEMBER(Struct, member, name, tiling)                                \
    ::AscendC::detail::TilingRoom<decltype(((Struct*)nullptr)->member)> davsim_room_##name; \
    auto& name =                                                                            \
        davsim_room_##name.copied_from(&::AscendC::detail::tiling_at<Struct>((const __gm__ void*)(tiling))->member);

#define __tiling_data_ptr__ const __gm__
#define GET_TILING_DATA_PTR_WITH_STRUCT(Struct, name, tiling) \
    __tiling_data_ptr__ Struct* name = ::AscendC::detail::tiling_at<Struct>((const __gm__ void*)(tiling));

#define COPY_TILING_WITH_STRUCT(Struct, source, name)         \
    ::AscendC::detail::TilingRoom<Struct> davsim_room_##name; \
    const Struct* name = davsim_room_##name.read_from((const __gm__ void*)(source));
#define COPY_TILING_WITH_ARRAY(Element, count, source, name)          \
    ::AscendC::detail::TilingRoom<Element[count]> davsim_room_##name; \
    const Element(*name)[count] = davsim_room_##name.read_from((const __gm__ void*)(source));
// NOLINTEND(bugprone-macro-parentheses)
