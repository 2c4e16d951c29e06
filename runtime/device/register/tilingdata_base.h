// The macros with which tiling data is declared. Here they make a plain struct that both host and kernel can use.
#pragma once

#include <cstdint>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names
#define BEGIN_TILING_DATA_DEF(name) struct name {
#define END_TILING_DATA_DEF }

#define TILING_DATA_FIELD_DEF(Type, name)         \
    void set_##name(Type value) { name = value; } \
    Type get_##name() const { return name; }      \
    Type name = {}

#define TILING_DATA_FIELD_DEF_ARR(Type, count, name) Type name[count] = {}
#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) Type name
#define REGISTER_TILING_DATA_CLASS(operator_name, name)
// NOLINTEND(bugprone-macro-parentheses)
