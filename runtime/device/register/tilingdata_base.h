// The macros with which tiling data is declared. Here they make a plain struct that both host and kernel can use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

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

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names
#define BEGIN_TILING_DATA_DEF(name)                                                  \
    struct name {                                                                    \
        size_t GetDataSize() const { return sizeof(name); }                          \
        void SaveToBuffer(void* buffer, size_t capacity) const {                     \
            ::davsim::save_tiling_data(#name, this, sizeof(name), buffer, capacity); \
        }
#define END_TILING_DATA_DEF }

#define TILING_DATA_FIELD_DEF(Type, name)                   \
    void set_##name(Type new_##name) { name = new_##name; } \
    Type get_##name() const { return name; }                \
    Type name = {}

#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                                          \
    void set_##name(const Type* new_##name) { std::memmove(name, new_##name, sizeof(name)); } \
    Type* get_##name() { return name; }                                                       \
    const Type* get_##name() const { return name; }                                           \
    Type name[count] = {}

#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) Type name
#define REGISTER_TILING_DATA_CLASS(operator_name, name)
// NOLINTEND(bugprone-macro-parentheses)
