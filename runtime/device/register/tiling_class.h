// Tiling data in an operator's host code, where a class knows its fields: the kernel's struct is made from that list.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace davsim::op {

class TilingLayout;

struct TilingMember {
    const char* type;
    const char* name;
    size_t place;  // in the host's object
    size_t element_bytes;
    size_t count;  // 0 if it is no array
    const TilingLayout* nested = nullptr;
    size_t offset = 0;  // in the saved data

    size_t bytes() const;  // likewise
};

// The saved data's: a number is aligned to its size, and a nested class and the end to 8 bytes (inferred).
class TilingLayout {
public:
    TilingLayout(const char* name, std::vector<TilingMember> members);

    const char* name() const { return name_; }
    const std::vector<TilingMember>& members() const { return members_; }
    size_t bytes() const { return bytes_; }

    void save(const void* object, void* buffer, size_t capacity) const;
    // The object is saved to the buffer when it is released, or else when the tiling returns.
    void attach(const void* object, void* buffer) const;
    void release(const void* object) const;

private:
    const char* name_;
    std::vector<TilingMember> members_;
    size_t bytes_ = 0;
};

// Each field declares an overload of davsim_member for its number.
template <int Number>
struct MemberNumber {};

template <typename Class, int... Numbers>
const TilingLayout& tiling_layout_of(const char* name, std::integer_sequence<int, Numbers...> /*numbers*/) {
    // Never destroyed, since static objects use it to their end.
    static const auto& layout = *new TilingLayout(name, {Class::davsim_member(MemberNumber<Numbers>())...});
    return layout;
}

bool add_tiling_class(const char* key, const TilingLayout& layout);

}  // namespace davsim::op

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names
#define BEGIN_TILING_DATA_DEF(name)                                                           \
    struct name {                                                                             \
        using DavsimClass = name;                                                             \
        static constexpr const char* kDavsimName = #name;                                     \
        static constexpr int kDavsimFirst = __COUNTER__ + 1;                                  \
        name() = default;                                                                     \
        explicit name(void* davsim_buffer) { SetDataPtr(davsim_buffer); }                     \
        name(const name&) = default;                                                          \
        name& operator=(const name&) = default;                                               \
        ~name() { davsim_layout().release(this); }                                            \
        size_t GetDataSize() const { return davsim_layout().bytes(); }                        \
        void SetDataPtr(void* davsim_buffer) { davsim_layout().attach(this, davsim_buffer); } \
        void SaveToBuffer(void* davsim_buffer, size_t davsim_capacity) const {                \
            davsim_layout().save(this, davsim_buffer, davsim_capacity);                       \
        }

#define DAVSIM_TILING_MEMBER(Type, count, name, nested)                                                       \
    static ::davsim::op::TilingMember davsim_member(::davsim::op::MemberNumber<__COUNTER__ - kDavsimFirst>) { \
        return {#Type, #name, offsetof(DavsimClass, name), sizeof(Type), count, nested};                      \
    }

#define END_TILING_DATA_DEF                                                              \
    static const ::davsim::op::TilingLayout& davsim_layout() {                           \
        return ::davsim::op::tiling_layout_of<DavsimClass>(                              \
            kDavsimName, std::make_integer_sequence<int, __COUNTER__ - kDavsimFirst>()); \
    }                                                                                    \
    }                                                                                    \
    ;

#define REGISTER_TILING_DATA_CLASS(key, name)                         \
    [[maybe_unused]] static const bool davsim_tiling_##key##_##name = \
        ::davsim::op::add_tiling_class(#key, name::davsim_layout());
// NOLINTEND(bugprone-macro-parentheses)
