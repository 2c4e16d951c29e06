// The container of NumPy's .npy format. Errors are BadInput, without the file's name.
#pragma once

#include <istream>

#include "tools/data/tensor.h"

namespace davsim::data {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

struct NpyHeader {
    char kind = 0;       // b, i, u, f, or V for opaque bytes
    uint32_t width = 0;  // of an element, in bytes
    bool big_endian = false;
    bool fortran_order = false;
    Shape shape;
};

// Leaves the stream at the first element.
NpyHeader read_npy_header(std::istream& stream);

// Makes the elements little-endian and row-major.
void normalise(const NpyHeader& header, std::vector<std::byte>& bytes);

// What comes before little-endian, row-major elements.
std::string npy_header(char kind, uint32_t width, const Shape& shape);

}  // namespace davsim::data
