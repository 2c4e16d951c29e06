// Decides what a file's bytes mean, from what it says of itself and what the case says of it.
#include "tools/data/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <fstream>

#include "isa/formats/types.h"
#include "tools/data/codes.h"
#include "tools/data/foreign_formats.h"
#include "tools/data/npy.h"
#include "tools/data/whole_file.h"
#include "tools/support/bad_input.h"
#include "tools/support/file_names.h"

namespace davsim::data {
namespace {

namespace fs = std::filesystem;
using isa::Type;
using support::has_extension;

std::vector<std::byte> read_bytes(std::istream& stream, uint64_t count) {
    std::vector<std::byte> bytes(count);
    if (!stream.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(count)))
        throw BadInput("cannot read all of it");
    return bytes;
}

// None for float64 and for opaque bytes.
Type type_in(const NpyHeader& header) {
    if (header.kind == 'b') return Type::U8;
    if (header.kind == 'f' && header.width == 1) return Type::E5M2;  // the one that ml_dtypes does not make opaque
    return type_named(fmt::format("{}{}", header.kind, 8 * header.width)).value_or(Type::None);
}

Type type_of_opaque(const NpyHeader& header, const Layout& layout) {
    if (layout.type) {
        if (isa::bytes_of(*layout.type) == header.width) return *layout.type;
        throw BadInput(fmt::format("its {}-byte elements cannot be {}", header.width, data::name_of(*layout.type)));
    }
    if (header.width == 2) return Type::BF16;  // ml_dtypes has no other of that size
    // A pointer to bytes is no hint, since 4-bit elements would have to be packed.
    if (isa::is_float(layout.hint) && isa::bytes_of(layout.hint) == 1) return layout.hint;
    throw BadInput(
        "NumPy does not record which 8-bit or 4-bit type it holds; add one, such as dtype = \"float8_e4m3fn\"");
}

bool is_rounded(const NpyHeader& header, Type type) {
    return header.kind == 'f' && isa::is_float(type) && header.width >= 4 && header.width > isa::bytes_of(type);
}

// Signed integers beside a float type that NumPy has are more likely a mistake than codes.
bool holds_codes(const NpyHeader& header, Type type) {
    if (type == Type::S4) return header.kind == 'u' && header.width == 1;
    if (!isa::is_float(type) || header.width != isa::bytes_of(type)) return false;
    return header.kind == 'u' || (header.kind == 'i' && type != Type::F16 && type != Type::F32);
}

Type choose_type(const NpyHeader& header, const Layout& layout) {
    if (header.kind == 'V') return type_of_opaque(header, layout);
    const Type saved = type_in(header), wanted = layout.type.value_or(saved);
    if (is_rounded(header, wanted) || holds_codes(header, wanted)) return wanted;
    if (saved == Type::None) {
        throw BadInput(
            "it holds float64, which the chip lacks; save it with .astype(numpy.float32), "
            "or name a float type to round to, such as dtype = \"float32\"");
    }
    if (saved == wanted || (saved == Type::S8 && wanted == Type::S4)) return wanted;
    throw BadInput(fmt::format("it holds {}; expected {}, so convert it with .astype() or change the dtype",
                               data::name_of(saved), data::name_of(wanted)));
}

std::vector<std::byte> rounded(const NpyHeader& header, std::span<const std::byte> saved, Type type) {
    std::vector<std::byte> bytes(bytes_of(type, header.shape));
    for (uint64_t at = 0; at < saved.size() / header.width; ++at) {
        const double value =
            header.width == 8 ? std::bit_cast<double>(code_at(Type::U64, saved, at)) : value_at(Type::F32, saved, at);
        set_value(type, bytes, at, value);
    }
    return bytes;
}

std::vector<std::byte> packed(const NpyHeader& header, std::span<const std::byte> saved, Type type) {
    std::vector<std::byte> bytes((saved.size() + 1) / 2);
    for (uint64_t at = 0; at < saved.size(); ++at) {
        const auto code = std::to_integer<uint64_t>(saved[at]);
        const bool is_negative = type == Type::S4 && code >= 0xF8;  // with its sign extended
        if (code > (header.kind == 'i' ? 0x7U : 0xFU) && !is_negative)
            throw BadInput(fmt::format("element {} is {:#x}; expected a 4-bit {}", at, code, data::name_of(type)));
        set_code(type, bytes, at, code);
    }
    return bytes;
}

Tensor read_npy(std::istream& stream, uint64_t file_bytes, const Layout& layout) {
    const NpyHeader header = read_npy_header(stream);
    const uint64_t present = file_bytes - static_cast<uint64_t>(stream.tellg()), count = elements_of(header.shape);
    if (present % header.width != 0 || present / header.width != count) {
        throw BadInput(fmt::format("it has {} bytes of data; expected {} elements of {} bytes for its shape {}",
                                   present, count, header.width, text_of(header.shape)));
    }

    Tensor tensor{choose_type(header, layout), header.shape, {}};
    const bool holds_pairs = isa::is_nibble(tensor.type) && holds_codes(header, tensor.type);
    if (holds_pairs) {
        if (tensor.shape.empty()) tensor.shape = {1};
        tensor.shape.back() *= 2;
    }
    if (layout.shape && *layout.shape != tensor.shape) {
        throw BadInput(fmt::format("its shape is {}{}; expected {}", text_of(tensor.shape),
                                   holds_pairs ? ", at two elements to a byte" : "", text_of(*layout.shape)));
    }

    tensor.bytes = read_bytes(stream, present);
    normalise(header, tensor.bytes);
    if (is_rounded(header, tensor.type)) {
        tensor.bytes = rounded(header, tensor.bytes, tensor.type);
    } else if (isa::is_nibble(tensor.type) && !holds_pairs) {
        tensor.bytes = packed(header, tensor.bytes, tensor.type);
    }
    return tensor;
}

Tensor read_raw(std::istream& stream, uint64_t file_bytes, const Layout& layout) {
    const Type type = layout.type.value_or(layout.hint);
    if (type == Type::None) throw BadInput("a raw file needs a type, such as dtype = \"float32\"");
    const Shape shape = layout.shape.value_or(Shape{file_bytes * 8 / isa::bits_of(type)});
    if (bytes_of(type, shape) != file_bytes) {
        const std::string expected = layout.shape
                                         ? fmt::format("{} for the shape {}", bytes_of(type, shape), text_of(shape))
                                         : fmt::format("a multiple of {}", isa::bytes_of(type));
        throw BadInput(fmt::format("it has {} bytes; expected {}, as {}", file_bytes, expected, data::name_of(type)));
    }
    return {type, shape, read_bytes(stream, file_bytes)};
}

// Files that would otherwise pass for raw bytes, or be refused for the wrong reason.
void refuse_impostors(const fs::path& file, std::istream& stream) {
    if (const std::optional<std::string> refusal = refusal_of_name(file)) throw BadInput(*refusal);
    std::string start(kTellingBytes, '\0');
    stream.read(start.data(), static_cast<std::streamsize>(start.size()));
    stream.clear();
    stream.seekg(0);
    if (const std::optional<std::string> refusal = refusal_of_contents(start)) throw BadInput(*refusal);
    const bool is_npy = has_extension(file, ".npy");
    if (is_npy && start.starts_with("PK"))
        throw BadInput("it is an .npz archive; expected one array, as numpy.save writes it");
    if (!is_npy && start.starts_with(kNpyMagic))
        throw BadInput("it is in NumPy's format, so its name must end in .npy");
}

Tensor read_file(const fs::path& file, const Layout& layout) {
    std::error_code error;
    const bool is_regular = fs::is_regular_file(file, error);
    if (error) throw BadInput("cannot read: " + error.message());
    if (!is_regular) throw BadInput("cannot read: it is not a regular file");
    std::ifstream stream(file, std::ios::binary);
    if (!stream) throw BadInput(fmt::format("cannot read: {}", std::strerror(errno)));
    const uint64_t size = fs::file_size(file);
    if (size > kMostFileBytes)
        throw BadInput(fmt::format("it has {} bytes; the limit is {} GiB", size, kMostFileBytes >> 30));
    refuse_impostors(file, stream);
    return has_extension(file, ".npy") ? read_npy(stream, size, layout) : read_raw(stream, size, layout);
}

// NumPy cannot load the 'f1' that ml_dtypes writes for e5m2, so that is opaque too.
char kind_of(Type type) {
    if (isa::is_integer(type)) return isa::is_signed_integer(type) ? 'i' : 'u';
    return type == Type::F16 || type == Type::F32 ? 'f' : 'V';
}

std::string unpacked(const Tensor& tensor) {
    std::string codes(elements_of(tensor.shape), '\0');
    for (uint64_t at = 0; at < codes.size(); ++at)
        codes[at] = static_cast<char>(code_at(tensor.type, tensor.bytes, at));
    return codes;
}

template <class Action>
auto naming(const fs::path& file, Action action) {
    try {
        return action();
    } catch (const BadInput& error) {
        throw BadInput(fmt::format("{}: {}", file.string(), error.what()));
    }
}

}  // namespace

Tensor read_tensor(const fs::path& file, const Layout& layout) {
    return naming(file, [&] { return read_file(file, layout); });
}

void write_tensor(const fs::path& file, const Tensor& tensor) {
    if (refusal_of_name(file)) throw BadInput(file.string() + ": cannot write that format; name it .npy or .bin");
    const std::string_view bytes(reinterpret_cast<const char*>(tensor.bytes.data()), tensor.bytes.size());
    if (!has_extension(file, ".npy")) return write_whole_file(file, {bytes});
    const std::string header =
        naming(file, [&] { return npy_header(kind_of(tensor.type), isa::bytes_of(tensor.type), tensor.shape); });
    if (isa::is_nibble(tensor.type)) return write_whole_file(file, {header, unpacked(tensor)});
    write_whole_file(file, {header, bytes});
}

}  // namespace davsim::data
