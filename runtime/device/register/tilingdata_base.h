// The macros with which tiling data is declared. Outside an operator's host code, they make a plain struct that both
// host and kernel can use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names
#ifdef DAVSIM_OPERATOR_HOST
#include "register/tiling_class.h"
#else

namespace davsim {

inline void save_tiling_data(const char* name, const void* data, size_t bytes, void* buffer, size_t capacity) {
    if (buffer == nullptr || capacity < bytes) {
        // The call has no status to return, and a kernel must not start on data that was never saved.
        std::fprintf(stderr, "davsim: %s::SaveToBuffer needs a buffer of %zu bytes, and has %zu\n", name, bytes,
                     buffer == nullptr ? 0 : capacity);
        std::exit(2);
    }
    std::memcpy(buffer, data, bytes);
}

}  // namespace davsim

#define BEGIN_TILING_DATA_DEF(name)                                                  \
    struct name {                                                                    \
        size_t GetDataSize() const { return sizeof(name); }                          \
        void SaveToBuffer(void* buffer, size_t capacity) const {                     \
            ::davsim::save_tiling_data(#name, this, sizeof(name), buffer, capacity); \
        }
#define DAVSIM_TILING_MEMBER(Type, count, name, nested)
#define END_TILING_DATA_DEF \
    }                       \
    ;
#define REGISTER_TILING_DATA_CLASS(operator_name, name)
#endif

#define TILING_DATA_FIELD_DEF(Type, name)                   \
    DAVSIM_TILING_MEMBER(Type, 0, name, nullptr)            \
    void set_##name(Type new_##name) { name = new_##name; } \
    Type get_##name() const { return name; }                \
    Type name = {};

#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                                          \
    DAVSIM_TILING_MEMBER(Type, count, name, nullptr)                                          \
    void set_##name(const Type* new_##name) { std::memmove(name, new_##name, sizeof(name)); } \
    Type* get_##name() { return name; }                                                       \
    const Type* get_##name() const { return name; }                                           \
    Type name[count] = {};

#define TILING_DATA_FIELD_DEF_STRUCT(Type, name)                \
    DAVSIM_TILING_MEMBER(Type, 0, name, &Type::davsim_layout()) \
    Type name;
// NOLINTEND(bugprone-macro-parentheses)
