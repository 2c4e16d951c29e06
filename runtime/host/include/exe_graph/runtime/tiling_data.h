// The bytes that a tiling hands to its kernel.
#pragma once

#include <cstddef>
#include <cstring>

#include "graph/ge_error_codes.h"

namespace gert {

class TilingData {
public:
    TilingData(void* bytes, size_t capacity) : bytes_(bytes), capacity_(capacity) {}

    void* GetData() { return bytes_; }
    const void* GetData() const { return bytes_; }
    size_t GetCapacity() const { return capacity_; }
    size_t GetDataSize() const { return size_; }
    void SetDataSize(size_t size) { size_ = size; }

    // Adds `more` bytes to the size and gives their start, or null if they do not fit.
    void* Expand(size_t more) {
        if (size_ > capacity_ || more > capacity_ - size_) return nullptr;
        size_ += more;
        return static_cast<char*>(bytes_) + size_ - more;
    }

    template <typename T>
    ge::graphStatus Append(const T* values, size_t count) {
        void* place = count <= capacity_ ? Expand(count * sizeof(T)) : nullptr;
        if (place == nullptr) return ge::GRAPH_FAILED;
        std::memcpy(place, values, count * sizeof(T));
        return ge::GRAPH_SUCCESS;
    }

    template <typename T>
    ge::graphStatus Append(const T& value) {
        return Append(&value, 1);
    }

private:
    void* bytes_;
    size_t capacity_;
    size_t size_ = 0;
};

template <typename T>
TilingData& operator<<(TilingData& data, const T& value) {
    data.Append(value);
    return data;
}

}  // namespace gert
