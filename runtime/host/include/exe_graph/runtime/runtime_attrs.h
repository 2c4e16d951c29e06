// An operator's attributes, by their place in the definition. Private ones follow the others.
#pragma once

#include <cstdint>
#include <vector>

#include "exe_graph/runtime/continuous_vector.h"

namespace gert {

class RuntimeAttrs {
public:
    RuntimeAttrs() = default;
    explicit RuntimeAttrs(std::vector<const void*> values) : values_(std::move(values)) {}

    size_t GetAttrNum() const { return values_.size(); }

    // Null past the last. An integer is an int64_t, a string is its characters, and a list is a ContinuousVector.
    template <typename T>
    const T* GetAttrPointer(size_t index) const {
        return static_cast<const T*>(index < values_.size() ? values_[index] : nullptr);
    }

    const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
    const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
    const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
    const char* GetStr(size_t index) const { return GetAttrPointer<char>(index); }
    const TypedContinuousVector<int64_t>* GetListInt(size_t index) const {
        return GetAttrPointer<TypedContinuousVector<int64_t>>(index);
    }
    const TypedContinuousVector<float>* GetListFloat(size_t index) const {
        return GetAttrPointer<TypedContinuousVector<float>>(index);
    }
    const ContinuousVectorVector* GetListListInt(size_t index) const {
        return GetAttrPointer<ContinuousVectorVector>(index);
    }

private:
    std::vector<const void*> values_;
};

}  // namespace gert
