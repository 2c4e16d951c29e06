// Typed views of on-chip memory and of GM. Neither owns what it points at.
#pragma once

#include <ascendc/require.h>
#include <ascendc/shape.h>
#include <ascendc/types.h>

namespace AscendC {

template <typename T>
class LocalTensor {
public:
    using PrimType = T;

    LocalTensor() = default;
    // `address` is in bytes from the start of the position's memory.
    __aicore__ LocalTensor(TPosition position, uint32_t address, uint32_t count)
        : address_(address), bytes_(detail::bytes_of<T>(count)), position_(position), memory_(GetPhyType(position)) {}

    __aicore__ uint64_t GetPhyAddr() const { return address_; }
    __aicore__ uint64_t GetPhyAddr(uint32_t offset) const { return address_ + detail::bytes_of<T>(offset); }
    __aicore__ int32_t GetPosition() const { return static_cast<int32_t>(position_); }
    __aicore__ uint32_t GetSize() const { return detail::count_of<T>(GetLength()); }
    __aicore__ uint32_t GetLength() const { return static_cast<int32_t>(bytes_) < 0 ? 0 : bytes_; }
    __aicore__ void SetSize(uint32_t count) { bytes_ = detail::bytes_of<T>(count); }
    __aicore__ void SetBufferLen(uint32_t bytes) { bytes_ = bytes; }
    __aicore__ ShapeInfo GetShapeInfo() const { return shape_.get(); }
    __aicore__ void SetShapeInfo(const ShapeInfo& shape) { shape_.set(shape); }

    __aicore__ __inout_pipe__(S) T GetValue(uint32_t index) const { return *element(index); }
    __aicore__ __inout_pipe__(S) __ubuf__ T& operator()(uint32_t index) const { return *element(index); }

    template <typename Value>
    __aicore__ __inout_pipe__(S) void SetValue(uint32_t index, Value value) const {
        *element(index) = static_cast<T>(value);
    }

    // The rest of the tensor, from element `offset` on.
    __aicore__ LocalTensor operator[](uint32_t offset) const {
        const uint32_t skipped = detail::bytes_of<T>(offset);
        LocalTensor rest = *this;
        rest.address_ += skipped;
        rest.bytes_ -= skipped;
        return rest;
    }

    template <typename U>
    __aicore__ LocalTensor<U> ReinterpretCast() const {
        LocalTensor<U> same;
        same.address_ = address_;
        same.bytes_ = bytes_;
        same.position_ = position_;
        same.memory_ = memory_;
        return same;
    }

    template <typename U>
    __aicore__ void SetAddrWithOffset(const LocalTensor<U>& base, uint32_t offset) {
        *this = base[offset].template ReinterpretCast<T>();
    }

    // Not part of Ascend C: the library's own view of the position.
    __aicore__ Hardware memory() const { return memory_; }

private:
    template <typename U>
    friend class LocalTensor;

    __aicore__ __ubuf__ T* element(uint32_t index) const {
        detail::require(memory_ == Hardware::UB, "scalar code can reach tensors in UB only, and this one is in %s",
                        detail::name_of(memory_));
        return (__ubuf__ T*)GetPhyAddr(index);
    }

    uint32_t address_ = 0;
    uint32_t bytes_ = 0;  // wraps below 0 past the end, so that the checks can still tell where that is
    TPosition position_ = TPosition::MAX;
    Hardware memory_ = Hardware::MAX;
    detail::OptionalShape shape_;
};

enum class CacheMode : uint8_t { CACHE_MODE_DISABLE = 0, CACHE_MODE_NORMAL = 1, CACHE_MODE_PERSISTENT = 4 };
enum CacheRwMode { READ = 1, WRITE = 2, RW = 3 };

template <typename T>
class GlobalTensor {
public:
    using PrimType = T;

    __aicore__ void SetGlobalBuffer(__gm__ T* buffer, uint64_t count = 0) {
        data_ = buffer;
        count_ = count;
    }

    __aicore__ const __gm__ T* GetPhyAddr() const { return data_; }
    __aicore__ __gm__ T* GetPhyAddr(uint64_t offset) const { return data_ + (detail::kIsFp4<T> ? offset / 2 : offset); }
    __aicore__ uint64_t GetSize() const { return count_; }
    __aicore__ ShapeInfo GetShapeInfo() const { return shape_.get(); }
    __aicore__ void SetShapeInfo(const ShapeInfo& shape) { shape_.set(shape); }

    __aicore__ __inout_pipe__(S) T GetValue(uint64_t index) const { return *GetPhyAddr(index); }
    __aicore__ __inout_pipe__(S) __gm__ T& operator()(uint64_t index) const { return *GetPhyAddr(index); }
    __aicore__ __inout_pipe__(S) void SetValue(uint64_t index, T value) const { *GetPhyAddr(index) = value; }

    __aicore__ GlobalTensor operator[](uint64_t offset) const {
        GlobalTensor rest = *this;
        rest.SetGlobalBuffer(GetPhyAddr(offset), offset < count_ ? count_ - offset : 0);
        return rest;
    }

    template <typename U>
    __aicore__ GlobalTensor<U> ReinterpretCast() const {
        GlobalTensor<U> same;
        same.SetGlobalBuffer(reinterpret_cast<__gm__ U*>(data_), detail::count_of<U>(detail::bytes_of<T>(count_)));
        same.SetL2CacheHint(cache_);
        return same;
    }

    template <CacheRwMode Accesses = CacheRwMode::RW>
    __aicore__ void SetL2CacheHint(CacheMode mode) {
        cache_ = mode;
    }

    // Not part of Ascend C: the hint as copy instructions take it, where 4 bypasses L2.
    __aicore__ uint8_t l2_hint() const { return cache_ == CacheMode::CACHE_MODE_DISABLE ? 4 : 0; }

private:
    __gm__ T* data_ = nullptr;
    uint64_t count_ = 0;
    CacheMode cache_ = CacheMode::CACHE_MODE_NORMAL;
    detail::OptionalShape shape_;
};

namespace detail {

// The address of a tensor that must be in `memory`. `role` names it for the user, as in "Mmad: the left matrix".
template <typename T>
DAVSIM_INTRINSIC uint64_t address_in(Hardware memory, const LocalTensor<T>& tensor, const char* role) {
    require(tensor.memory() == memory, "%s must be in %s, and is in %s", role, name_of(memory),
            name_of(tensor.memory()));
    return tensor.GetPhyAddr();
}

template <typename T>
DAVSIM_INTRINSIC __ubuf__ T* in_ub(const LocalTensor<T>& tensor, const char* role = "a vector operand") {
    return (__ubuf__ T*)address_in(Hardware::UB, tensor, role);
}

template <typename T>
DAVSIM_INTRINSIC __cbuf__ T* in_l1(const LocalTensor<T>& tensor, const char* role) {
    return (__cbuf__ T*)address_in(Hardware::L1, tensor, role);
}

}  // namespace detail
}  // namespace AscendC
