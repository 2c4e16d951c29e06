// The least and the most that a shape or a tensor may be.
#pragma once

namespace gert {

template <typename T>
class Range {
public:
    Range() = default;
    explicit Range(T* both) : least_(both), most_(both) {}
    Range(T* least, T* most) : least_(least), most_(most) {}

    const T* GetMin() const { return least_; }
    const T* GetMax() const { return most_; }
    T* GetMin() { return least_; }
    T* GetMax() { return most_; }
    void SetMin(T* least) { least_ = least; }
    void SetMax(T* most) { most_ = most; }

    bool operator==(const Range& other) const { return *least_ == *other.least_ && *most_ == *other.most_; }

private:
    T* least_ = nullptr;
    T* most_ = nullptr;
};

}  // namespace gert
