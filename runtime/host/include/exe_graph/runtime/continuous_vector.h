// Views of the lists that attributes hold.
#pragma once

#include <cstddef>

namespace gert {

class ContinuousVector {
public:
    ContinuousVector(void* elements, size_t count) : elements_(elements), count_(count) {}

    size_t GetSize() const { return count_; }
    size_t GetCapacity() const { return count_; }
    const void* GetData() const { return elements_; }
    void* MutableData() { return elements_; }

private:
    void* elements_;
    size_t count_;
};

template <typename T>
class TypedContinuousVector : public ContinuousVector {
public:
    const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
    T* MutableData() { return static_cast<T*>(ContinuousVector::MutableData()); }
};

class ContinuousVectorVector {
public:
    ContinuousVectorVector(const ContinuousVector* lists, size_t count) : lists_(lists), count_(count) {}

    size_t GetSize() const { return count_; }
    const ContinuousVector* Get(size_t index) const { return index < count_ ? lists_ + index : nullptr; }

private:
    const ContinuousVector* lists_;
    size_t count_;
};

}  // namespace gert
