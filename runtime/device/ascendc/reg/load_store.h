// Moving data between UB and registers. Offsets and counts are in elements, and strides in blocks of 32 bytes.
#pragma once

#include <ascendc/reg/registers.h>

namespace AscendC {
namespace Reg {

enum class LoadDist {
    DIST_NORM = static_cast<int>(NORM.value),
    DIST_BRC_B8 = static_cast<int>(BRC_B8.value),
    DIST_BRC_B16 = static_cast<int>(BRC_B16.value),
    DIST_BRC_B32 = static_cast<int>(BRC_B32.value),
    DIST_US_B8 = static_cast<int>(US_B8.value),
    DIST_US_B16 = static_cast<int>(US_B16.value),
    DIST_DS_B8 = static_cast<int>(DS_B8.value),
    DIST_DS_B16 = static_cast<int>(DS_B16.value),
    DIST_DINTLV_B8 = static_cast<int>(DINTLV_B8.value),
    DIST_DINTLV_B16 = static_cast<int>(DINTLV_B16.value),
    DIST_DINTLV_B32 = static_cast<int>(DINTLV_B32.value),
    DIST_UNPACK_B8 = static_cast<int>(UNPK_B8.value),
    DIST_UNPACK_B16 = static_cast<int>(UNPK_B16.value),
    DIST_UNPACK_B32 = static_cast<int>(UNPK_B32.value),
    DIST_UNPACK4_B8 = static_cast<int>(UNPK4_B8.value),
    DIST_BLK = static_cast<int>(BLK.value),
    DIST_E2B_B16 = static_cast<int>(E2B_B16.value),
    DIST_E2B_B32 = static_cast<int>(E2B_B32.value),
};

enum class StoreDist {
    DIST_NORM = -1,  // by the width of the elements
    DIST_NORM_B8 = static_cast<int>(NORM_B8.value),
    DIST_NORM_B16 = static_cast<int>(NORM_B16.value),
    DIST_NORM_B32 = static_cast<int>(NORM_B32.value),
    DIST_FIRST_ELEMENT_B8 = static_cast<int>(ONEPT_B8.value),
    DIST_FIRST_ELEMENT_B16 = static_cast<int>(ONEPT_B16.value),
    DIST_FIRST_ELEMENT_B32 = static_cast<int>(ONEPT_B32.value),
    DIST_PACK_B16 = static_cast<int>(PK_B16.value),
    DIST_PACK_B32 = static_cast<int>(PK_B32.value),
    DIST_PACK_B64 = static_cast<int>(PK_B64.value),
    DIST_PACK4_B32 = static_cast<int>(PK4_B32.value),
    DIST_INTLV_B8 = static_cast<int>(INTLV_B8.value),
    DIST_INTLV_B16 = static_cast<int>(INTLV_B16.value),
    DIST_INTLV_B32 = static_cast<int>(INTLV_B32.value),
};

enum class PostLiteral { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class DataCopyMode { DATA_BLOCK_COPY };
enum class MemType { VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL };

// The chip keeps such an offset in a register of its own. Address arithmetic is free in a vector function either way.
struct AddrReg {
    uint32_t elements = 0;
};

template <typename T>
__simd_callee__ inline AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1 = 0,
                                             uint32_t stride1 = 0, uint16_t index2 = 0, uint32_t stride2 = 0,
                                             uint16_t index3 = 0, uint32_t stride3 = 0) {
    return {index0 * stride0 + index1 * stride1 + index2 * stride2 + index3 * stride3};
}

}  // namespace Reg

namespace detail {

template <typename T, Reg::StoreDist How>
__aicore__ constexpr auto store_distribution() {
    static_assert(sizeof(T) <= 4 || How != Reg::StoreDist::DIST_NORM, "store 64-bit elements with DIST_NORM_B32");
    constexpr DistVST kByWidth = by_width<T>(NORM_B8.value, NORM_B16.value, NORM_B32.value);
    constexpr DistVST kChoice = How == Reg::StoreDist::DIST_NORM ? kByWidth : static_cast<DistVST>(How);
    return davsim::Option<kChoice>{};
}

template <typename T>
inline constexpr auto kBroadcastLoad =
    by_width<T>(Reg::LoadDist::DIST_BRC_B8, Reg::LoadDist::DIST_BRC_B16, Reg::LoadDist::DIST_BRC_B32);

__simd_callee__ inline uint32_t block_strides(uint32_t between_blocks, uint32_t offset) {
    return between_blocks << 16 | (offset & 0xFFFF);
}

}  // namespace detail

namespace Reg {

// Whole registers at aligned addresses. With POST_MODE_UPDATE, `offset` moves the pointer after the access.

template <typename T = DefaultType, LoadDist How = LoadDist::DIST_NORM, typename R>
__simd_callee__ inline void LoadAlign(R& dst, __ubuf__ T* from, AddrReg offset = {}) {
    static_assert(!std::is_same_v<R, MaskReg>, "davsim cannot load a mask from UB");
    vlds(dst, from, offset.elements, detail::kOption<Dist, How>);
}

template <typename T = DefaultType, PostLiteral Update, LoadDist How = LoadDist::DIST_NORM, typename R>
__simd_callee__ inline void LoadAlign(R& dst, __ubuf__ T*& from, int32_t offset) {
    static_assert(!std::is_same_v<R, MaskReg>, "davsim cannot load a mask from UB");
    vlds(dst, from, offset, detail::kOption<Dist, How>, detail::kOption<Post, Update>);
}

template <typename T = DefaultType, LoadDist How, typename R>
__simd_callee__ inline void LoadAlign(R& even, R& odd, __ubuf__ T* from, AddrReg offset = {}) {
    vlds(even, odd, from, offset.elements, detail::kOption<Dist, How>);
}

template <typename T = DefaultType, PostLiteral Update, LoadDist How, typename R>
__simd_callee__ inline void LoadAlign(R& even, R& odd, __ubuf__ T*& from, int32_t offset) {
    vlds(even, odd, from, offset, detail::kOption<Dist, How>, detail::kOption<Post, Update>);
}

template <typename T = DefaultType, StoreDist How = StoreDist::DIST_NORM, typename R>
__simd_callee__ inline void StoreAlign(__ubuf__ T* to, R& src, MaskReg mask) {
    vsts(src, to, 0, detail::store_distribution<T, How>(), mask);
}

template <typename T = DefaultType, StoreDist How = StoreDist::DIST_NORM, typename R>
__simd_callee__ inline void StoreAlign(__ubuf__ T* to, R& src, AddrReg offset, MaskReg mask) {
    vsts(src, to, offset.elements, detail::store_distribution<T, How>(), mask);
}

template <typename T = DefaultType, PostLiteral Update, StoreDist How = StoreDist::DIST_NORM, typename R>
__simd_callee__ inline void StoreAlign(__ubuf__ T*& to, R& src, int32_t offset, MaskReg mask) {
    vsts(src, to, offset, detail::store_distribution<T, How>(), mask, detail::kOption<Post, Update>);
}

template <typename T = DefaultType, StoreDist How, typename R>
__simd_callee__ inline void StoreAlign(__ubuf__ T* to, R& even, R& odd, MaskReg mask) {
    vsts(even, odd, to, 0, detail::kOption<DistVST, How>, mask);
}

template <typename T = DefaultType, StoreDist How, typename R>
__simd_callee__ inline void StoreAlign(__ubuf__ T* to, R& even, R& odd, AddrReg offset, MaskReg mask) {
    vsts(even, odd, to, offset.elements, detail::kOption<DistVST, How>, mask);
}

// Eight blocks, a stride apart.

template <typename T = DefaultType, DataCopyMode, typename R>
__simd_callee__ inline void LoadAlign(R& dst, __ubuf__ T* from, uint32_t block_stride, MaskReg mask) {
    vsldb(dst, from, detail::block_strides(block_stride, 0), mask);
}

template <typename T = DefaultType, DataCopyMode, PostLiteral Update, typename R>
__simd_callee__ inline void LoadAlign(R& dst, __ubuf__ T*& from, uint32_t block_stride, uint32_t repeat_stride,
                                      MaskReg mask) {
    vsldb(dst, from, detail::block_strides(block_stride, repeat_stride), mask, detail::kOption<Post, Update>);
}

template <typename T = DefaultType, DataCopyMode, typename R>
__simd_callee__ inline void StoreAlign(__ubuf__ T* to, R& src, uint32_t block_stride, MaskReg mask) {
    vsstb(src, to, detail::block_strides(block_stride, 0), mask);
}

template <typename T = DefaultType, DataCopyMode, PostLiteral Update, typename R>
__simd_callee__ inline void StoreAlign(__ubuf__ T*& to, R& src, uint32_t block_stride, uint32_t repeat_stride,
                                       MaskReg mask) {
    vsstb(src, to, detail::block_strides(block_stride, repeat_stride), mask, detail::kOption<Post, Update>);
}

// Streams at any address. `held` carries a partial block from one call to the next.

template <typename T>
__simd_callee__ inline void LoadUnAlignPre(UnalignReg& held, __ubuf__ T* from) {
    vldas(held, from);
}

template <typename T = DefaultType, typename R>
__simd_callee__ inline void LoadUnAlign(R& dst, UnalignReg& held, __ubuf__ T* from) {
    vldus(dst, held, from);
}

template <typename T = DefaultType, PostLiteral Update = PostLiteral::POST_MODE_UPDATE, typename R>
__simd_callee__ inline void LoadUnAlign(R& dst, UnalignReg& held, __ubuf__ T*& from, uint32_t count) {
    vldus(dst, held, from, count, detail::kOption<Post, Update>);
}

template <typename T = DefaultType, PostLiteral Update = PostLiteral::POST_MODE_UPDATE, typename R>
__simd_callee__ inline void StoreUnAlign(__ubuf__ T*& to, R& src, UnalignReg& held, uint32_t count) {
    vstus(held, count, src, to, detail::kOption<Post, Update>);
}

template <typename T, PostLiteral Update = PostLiteral::POST_MODE_UPDATE>
__simd_callee__ inline void StoreUnAlignPost(__ubuf__ T*& to, UnalignReg& held, int32_t offset) {
    vstas(held, to, offset, detail::kOption<Post, Update>);
}

// One register at any address.

template <typename T = DefaultType, typename R>
__simd_callee__ inline void Load(R& dst, __ubuf__ T* from) {
    UnalignReg held;
    LoadUnAlignPre(held, from);
    LoadUnAlign(dst, held, from);
}

template <typename T = DefaultType, typename R>
__simd_callee__ inline void Store(__ubuf__ T* to, R& src, uint32_t count = detail::kLanes<T>) {
    UnalignReg held;
    StoreUnAlign(to, src, held, count);
    StoreUnAlignPost(to, held, 0);
}

template <typename = DefaultType, typename T, typename = DefaultType, typename R, typename Indices>
__simd_callee__ inline void Gather(R& dst, __ubuf__ T* base, Indices& indices, MaskReg mask) {
    vgather2(dst, base, indices, mask);
}

// UB accesses of the first kind finish before later ones of the second kind start.
template <MemType Earlier, MemType Later>
__simd_callee__ inline void LocalMemBar() {
    using namespace davsim;
    constexpr uint8_t kAccesses[] = {isa::kVectorStore, isa::kVectorLoad, isa::kScalarStore,
                                     isa::kScalarLoad,  kVectorAccess,    kScalarAccess};
    using Barrier = MemoryOrder<kAccesses[static_cast<int>(Earlier)], kAccesses[static_cast<int>(Later)]>;
    static_assert(SupportType<const Barrier, decltype(VST_VLD), decltype(VLD_VST), decltype(VST_VST), decltype(VST_LD),
                              decltype(VST_ST), decltype(VLD_ST), decltype(ST_VLD), decltype(ST_VST), decltype(LD_VST),
                              decltype(VV_ALL), decltype(VS_ALL), decltype(SV_ALL)>(),
                  "the chip has no barrier between these two kinds of access");
    mem_bar(Barrier{});
}

}  // namespace Reg
}  // namespace AscendC
