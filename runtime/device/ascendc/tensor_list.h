// An operator's dynamic input or output, which is a list of tensors behind one pointer. In words of 64 bits, it has
// the byte offset of the tensors' addresses; for each tensor its rank, with the count in the high half, and its
// extents; and then the addresses.
#pragma once

#include <ascendc/require.h>
#include <ascendc/tensor.h>

namespace AscendC {

class ListTensorDesc;

template <typename T>
class TensorDesc {
public:
    // Where GetDesc puts the extents.
    __aicore__ void SetShapeAddr(uint64_t* shape) { shape_ = shape; }
    __aicore__ uint64_t GetDim() const { return rank_; }
    __aicore__ uint64_t GetIndex() const { return index_; }
    __aicore__ __gm__ T* GetDataPtr() const { return data_; }

    __aicore__ uint64_t GetShape(uint32_t axis) const {
        detail::require(axis < rank_, "TensorDesc::GetShape: a tensor of rank %u has no axis %u", rank_, axis);
        return shape_[axis];
    }

    __aicore__ GlobalTensor<T> GetDataObj() const {
        uint64_t count = 1;
        for (uint32_t axis = 0; axis < rank_; ++axis) count *= shape_[axis];
        GlobalTensor<T> tensor;
        tensor.SetGlobalBuffer(data_, count);
        return tensor;
    }

private:
    friend class ListTensorDesc;

    uint64_t* shape_ = nullptr;
    __gm__ T* data_ = nullptr;
    uint32_t rank_ = 0;
    uint32_t index_ = 0;
};

class ListTensorDesc {
public:
    ListTensorDesc() = default;
    __aicore__ ListTensorDesc(__gm__ void* list, uint32_t bytes = kUnknown, uint32_t count = kUnknown) {
        Init(list, bytes, count);
    }

    __aicore__ void Init(__gm__ void* list, uint32_t /*bytes*/ = kUnknown, uint32_t count = kUnknown) {
        words_ = (__gm__ uint64_t*)list;
        addresses_ = words_ + words_[0] / sizeof(uint64_t);
        count_ = words_[1] >> 32;
        detail::require(count == kUnknown || count == count_, "ListTensorDesc: the list has %u tensors, and not %u",
                        count_, count);
    }

    __aicore__ uint32_t GetSize() const { return count_; }

    template <typename T>
    __aicore__ __gm__ T* GetDataPtr(uint32_t index) const {
        detail::require(index < count_, "ListTensorDesc: a list of %u tensors has none at index %u", count_, index);
        return (__gm__ T*)addresses_[index];
    }

    template <typename T>
    __aicore__ void GetDesc(TensorDesc<T>& tensor, uint32_t index) const {
        detail::require(tensor.shape_ != nullptr, "ListTensorDesc::GetDesc: call SetShapeAddr first");
        tensor.data_ = GetDataPtr<T>(index);
        tensor.index_ = index;
        const __gm__ uint64_t* record = words_ + 1;
        for (uint32_t before = 0; before < index; ++before) record += 1 + static_cast<uint32_t>(*record);
        tensor.rank_ = static_cast<uint32_t>(*record);
        for (uint32_t axis = 0; axis < tensor.rank_; ++axis) tensor.shape_[axis] = record[1 + axis];
    }

private:
    static constexpr uint32_t kUnknown = 0xffffffff;

    __gm__ uint64_t* words_ = nullptr;
    __gm__ uint64_t* addresses_ = nullptr;
    uint32_t count_ = 0;
};

}  // namespace AscendC
