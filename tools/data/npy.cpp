// An .npy file is a magic string, a version, the length of a Python dictionary, that dictionary, and the elements.
#include "tools/data/npy.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <set>

#include "tools/support/bad_input.h"

namespace davsim::data {
namespace {

constexpr uint32_t kMostHeaderBytes = 1 << 20;
constexpr size_t kMostDimensions = 64;  // as in NumPy

void check_rank(const Shape& shape) {
    if (shape.size() > kMostDimensions)
        throw BadInput(fmt::format("an .npy file has at most {} dimensions", kMostDimensions));
}

// The few Python literals that a header holds.
class Literals {
public:
    explicit Literals(std::string_view text) : rest_(text) {}

    bool take(std::string_view word) {
        skip_space();
        if (!rest_.starts_with(word)) return false;
        rest_.remove_prefix(word.size());
        return true;
    }

    void expect(std::string_view word) {
        if (!take(word)) fail(fmt::format("'{}'", word));
    }

    // After an item: passes its comma, unless the list ends.
    void end_item(char closing) {
        if (!take(",") && !rest_.starts_with(closing)) fail(fmt::format("',' or '{}'", closing));
    }

    std::string_view string() {
        const char quote = take("'") ? '\'' : take("\"") ? '"' : '\0';
        const size_t end = rest_.find(quote);
        if (quote == 0 || end > 32) fail("a short string");
        const std::string_view text = rest_.substr(0, end);
        if (!std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) fail("an ASCII string");
        rest_.remove_prefix(end + 1);
        return text;
    }

    bool boolean() {
        if (take("True")) return true;
        if (!take("False")) fail("True or False");
        return false;
    }

    Shape tuple() {
        Shape shape;
        expect("(");
        while (!take(")")) {
            const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), shape.emplace_back());
            if (error != std::errc()) fail("the length of a dimension");
            rest_.remove_prefix(end - rest_.data());
            take("L");  // Python 2's long
            end_item(')');
            check_rank(shape);
        }
        return shape;
    }

    void expect_end() {
        skip_space();
        if (!rest_.empty()) fail("nothing after '}'");
    }

    [[noreturn]] static void fail(std::string_view expected) {
        throw BadInput(fmt::format("the .npy header is damaged: expected {}", expected));
    }

private:
    void skip_space() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

    std::string_view rest_;
};

void read_dtype(Literals& literals, NpyHeader& header) {
    if (literals.take("["))
        throw BadInput("it holds a structured array; expected plain numbers, so save each field by itself");
    const std::string_view whole = literals.string();
    std::string_view code = whole;
    header.big_endian = code.starts_with('>');
    if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
    if (code.starts_with('O'))
        throw BadInput("it holds Python objects; expected plain numbers, so save one array with a numeric dtype");
    constexpr auto kKnown = std::to_array<std::string_view>(
        {"b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f1", "f2", "f4", "f8", "V1", "V2"});
    if (std::ranges::find(kKnown, code) == kKnown.end())
        throw BadInput(fmt::format("the chip has no type like its dtype '{}'; expected {}", whole, type_names()));
    header.kind = code[0];
    header.width = code[1] - '0';
}

NpyHeader parse_dictionary(std::string_view text) {
    constexpr std::string_view kKeys = "the keys 'descr', 'fortran_order' and 'shape', once each";
    NpyHeader header;
    Literals literals(text);
    std::set<std::string_view> seen;
    literals.expect("{");
    while (!literals.take("}")) {
        const std::string_view key = literals.string();
        if (!seen.insert(key).second) Literals::fail(kKeys);
        literals.expect(":");
        if (key == "descr") {
            read_dtype(literals, header);
        } else if (key == "fortran_order") {
            header.fortran_order = literals.boolean();
        } else if (key == "shape") {
            header.shape = literals.tuple();
        } else {
            Literals::fail(kKeys);
        }
        literals.end_item('}');
    }
    literals.expect_end();
    if (seen.size() != 3) Literals::fail(kKeys);
    return header;
}

std::string read_header_bytes(std::istream& stream, uint32_t count) {
    std::string text(count, '\0');
    if (!stream.read(text.data(), count)) throw BadInput("it is truncated: it ends within the .npy header");
    return text;
}

// In Fortran order the first index runs fastest.
std::vector<std::byte> transposed(const NpyHeader& header, const std::vector<std::byte>& bytes) {
    const Shape& shape = header.shape;
    Shape strides(shape.size(), header.width);
    for (size_t axis = 1; axis < shape.size(); ++axis) strides[axis] = strides[axis - 1] * shape[axis - 1];

    std::vector<std::byte> result(bytes.size());
    Shape index(shape.size());
    for (uint64_t to = 0, from = 0; to < bytes.size(); to += header.width) {
        std::copy_n(&bytes[from], header.width, &result[to]);
        for (size_t axis = shape.size(); axis-- > 0;) {
            from += strides[axis];
            if (++index[axis] < shape[axis]) break;
            from -= strides[axis] * shape[axis];
            index[axis] = 0;
        }
    }
    return result;
}

}  // namespace

NpyHeader read_npy_header(std::istream& stream) {
    if (read_header_bytes(stream, kNpyMagic.size()) != kNpyMagic)
        throw BadInput("it is not an .npy file; save it with numpy.save, or name it .bin if it is raw bytes");
    const std::string version = read_header_bytes(stream, 2);
    const auto major = static_cast<uint8_t>(version[0]), minor = static_cast<uint8_t>(version[1]);
    if (major < 1 || major > 3 || minor != 0)
        throw BadInput(fmt::format("its .npy version is {}.{}; expected 1.0, 2.0 or 3.0", major, minor));

    const std::string field = read_header_bytes(stream, major == 1 ? 2 : 4);
    uint32_t length = 0;
    for (size_t at = 0; at < field.size(); ++at) length |= uint32_t{static_cast<uint8_t>(field[at])} << 8 * at;
    if (length > kMostHeaderBytes)
        throw BadInput(fmt::format("its .npy header has {} bytes; the limit is {}", length, kMostHeaderBytes));
    return parse_dictionary(read_header_bytes(stream, length));
}

void normalise(const NpyHeader& header, std::vector<std::byte>& bytes) {
    if (header.big_endian) {
        for (auto at = bytes.begin(); at != bytes.end(); at += header.width) std::reverse(at, at + header.width);
    }
    if (header.fortran_order && header.shape.size() > 1) bytes = transposed(header, bytes);
}

std::string npy_header(char kind, uint32_t width, const Shape& shape) {
    check_rank(shape);
    std::string text =
        fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}", width == 1 ? '|' : '<', kind,
                    width, fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
    constexpr size_t kPrefixBytes = 10, kAlignment = 64;
    text.append(kAlignment - 1 - (kPrefixBytes + text.size()) % kAlignment, ' ') += '\n';
    const std::string version_and_length{1, 0, static_cast<char>(text.size()), static_cast<char>(text.size() >> 8)};
    return std::string(kNpyMagic) + version_and_length + text;
}

}  // namespace davsim::data
