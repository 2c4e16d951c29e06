// Tensors in .npy and raw files. Each call throws BadInput, with the file's name.
#pragma once

#include <filesystem>

#include "tools/data/tensor.h"

namespace davsim::data {

inline constexpr uint64_t kMostFileBytes = uint64_t{4} << 30;

// What a case says of a file. A raw file needs the type; without a shape it is flat. For an .npy file a shape must
// agree, and a type names what the file cannot: ml_dtypes arrays are saved as opaque bytes, and codes often as
// integers.
struct Layout {
    std::optional<isa::Type> type;
    std::optional<Shape> shape;
    isa::Type hint = isa::Type::None;  // what the kernel's parameter points at, for a file that names no type
};

// A name that ends in .npy means NumPy's format, and any other a raw file, unless it is a foreign format's.
Tensor read_tensor(const std::filesystem::path& file, const Layout& layout);
// Readers see the whole file or none.
void write_tensor(const std::filesystem::path& file, const Tensor& tensor);

}  // namespace davsim::data
