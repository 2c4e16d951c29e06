// Structs that the host's ABI passes in different ways.
#pragma once

#include <cstdint>

struct Empty {};
struct Odd {
    uint8_t a, b, c;
};
struct Split {
    int64_t whole;
    float part;
};
struct Floats {
    float x, y, z;
};
struct Hollow {
    alignas(8) Empty nothing;
    int64_t late;
};
struct Shape {
    uint32_t rows;
};
struct Tiling : Shape {
    Odd odd;
    int64_t strides[4];
};
enum class Step : int16_t { Back = -2 };
