// Reading and writing .npy and raw files.
#include "tools/data/files.h"

#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <random>

#include "isa/formats/types.h"
#include "tests/support/command.h"
#include "tools/data/codes.h"
#include "tools/data/random.h"
#include "tools/support/bad_input.h"

namespace davsim::data {
namespace {

using namespace std::string_literals;
using Catch::Contains;
using enum isa::Type;

std::string framed(std::string header, const std::string& data, char version = 1) {
    const size_t prefix = version == 1 ? 10 : 12;
    header.append(63 - (prefix + header.size()) % 64, ' ') += '\n';
    std::string start =
        "\x93NUMPY"s + version + '\0' + static_cast<char>(header.size()) + static_cast<char>(header.size() >> 8);
    start.resize(prefix);
    return start + header + data;
}

// As numpy.save writes it.
std::string npy(const std::string& descr, const Shape& shape, const std::string& data, bool fortran = false,
                char version = 1) {
    return framed(fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}{}), }}", descr,
                              fortran ? "True" : "False", fmt::join(shape, ", "), shape.size() == 1 ? "," : ""),
                  data, version);
}

Tensor read(const std::string& bytes, const Layout& layout = {}, const std::string& name = "输入 x.npy") {
    static const test::ScratchFolder folder;
    std::filesystem::remove(folder.path() / name);
    return read_tensor(folder.write(name, bytes), layout);
}

Layout as(isa::Type type) { return {type, std::nullopt}; }

std::string chars(const Tensor& tensor) {
    return {reinterpret_cast<const char*>(tensor.bytes.data()), tensor.bytes.size()};
}

using Values = std::vector<double>;

Values values(const Tensor& tensor) {
    Values all(elements_of(tensor.shape));
    for (size_t at = 0; at < all.size(); ++at) all[at] = value_at(tensor.type, tensor.bytes, at);
    return all;
}

Shape random_shape(std::mt19937& engine) {
    Shape shape(engine() % 5);
    for (uint64_t& extent : shape) extent = engine() % 20 == 0 ? 0 : 1 + engine() % 4;
    return shape;
}

TEST_CASE("ml_dtypes arrays decode to their values") {
    CHECK(values(read(npy("<V2", {3}, "\x80?\x00\xc0\x80@"s))) == Values{1, -2, 4});
    CHECK(values(read(npy(">V2", {3}, "?\x80\xc0\x00@\x80"s))) == Values{1, -2, 4});
    CHECK(values(read(npy("<f1", {3}, "<\xc0\x44"))) == Values{1, -2, 4});
    CHECK(values(read(npy("<V1", {3}, "8\xc0H"), as(E4M3))) == Values{1, -2, 4});
    CHECK(values(read(npy("<V1", {3}, "8\xc0H"), {{}, {}, E4M3})) == Values{1, -2, 4});
    CHECK(values(read(npy("<V1", {2}, "\x7f\x81"), as(E8M0))) == Values{1, 4});
    CHECK(chars(read(npy("<V1", {3}, "\x02\x0c\x06"), as(E2M1))) == "\xc2\x06");
    CHECK(chars(read(npy("<V1", {2, 2}, "\1\2\3\4", true), as(E2M1))) == "\x31\x42");
}

TEST_CASE("a named type reads integers as codes, and rounds wider floats") {
    const Tensor pairs = read(npy("|u1", {1, 2}, "\xc2\x06"), as(E2M1));
    CHECK(pairs.shape == Shape{1, 4});
    CHECK(values(pairs) == Values{1, -2, 4, 0});
    CHECK(values(read(npy("<i2", {}, "\x80?"), as(BF16))) == Values{1});
    CHECK(values(read(npy(">f8", {1}, "\x3f\xb9\x99\x99\x99\x99\x99\x9a"), as(F32))) == Values{0.1F});
    CHECK(chars(read(npy("<f4", {1}, "\xcd\xcc\xcc\x3d"), as(F16))) == "\x66\x2e");
    CHECK(read(npy("|b1", {2}, "\1\0"s)).type == U8);
    CHECK(read(framed(R"({"shape":(1L,2L),"fortran_order":False,"descr":"i1"})", "ab")).shape == Shape{1, 2});
}

TEST_CASE("a bad file is refused with its name and what was expected") {
    const std::string eight(8, '\0');
    CHECK_THROWS_WITH(read(npy("<f8", {1}, eight)), Contains("输入 x.npy: ") && Contains("astype(numpy.float32)"));
    CHECK_THROWS_WITH(read(npy("<f8", {1}, eight), as(S64)), Contains("float64"));
    CHECK_THROWS_WITH(read(npy("<i4", {2}, eight), as(F32)), Contains("holds int32; expected float32"));
    CHECK_THROWS_WITH(read(npy("<V1", {8}, eight), {{}, {}, U8}), Contains("does not record"));
    CHECK_THROWS_WITH(read(npy("<V2", {4}, eight), as(E4M3)), Contains("2-byte"));
    CHECK_THROWS_WITH(read(npy("<V1", {1}, "8"), as(E2M1)), Contains("4-bit"));
    CHECK_THROWS_WITH(read(npy("|O", {1}, eight)), Contains("Python objects"));
    CHECK_THROWS_WITH(read(npy("<c8", {1}, eight)), Contains("'<c8'"));
    CHECK_THROWS_WITH(read(framed("{'descr': [('a', '<f4')]}", "")), Contains("structured"));
    CHECK_THROWS_WITH(read(npy("<f4", {3}, eight)), Contains("8 bytes of data; expected 3 elements"));
    CHECK_THROWS_WITH(read(npy("<f4", {1}, eight)), Contains("8 bytes of data; expected 1 elements"));
    CHECK_THROWS_WITH(read(npy("<f4", {1ULL << 32, 1ULL << 32}, "")), Contains("too large"));
    CHECK_THROWS_WITH(read(npy("<f4", {2}, eight), {{}, Shape{1, 2}}), Contains("is [2]; expected [1, 2]"));
    CHECK_THROWS_WITH(read(npy("<f4", {2}, eight, false, 4)), Contains("version is 4.0"));
    CHECK_THROWS_WITH(read("\x93NUMPY\2\0\xff\xff\xff\xff"s), Contains("the limit"));
    CHECK_THROWS_WITH(read("PK\3\4"), Contains(".npz"));
    CHECK_THROWS_WITH(read("version https://git-lfs.github.com/spec/v1\n"), Contains("git lfs pull"));
    CHECK_THROWS_WITH(read(npy("<f4", {2}, eight), as(F32), "x.bin"), Contains("must end in .npy"));
    CHECK_THROWS_WITH(read(eight, {}, "x.bin"), Contains("needs a type"));
    CHECK_THROWS_WITH(read(eight, {F32, Shape{3}}, "x.bin"), Contains("8 bytes; expected 12"));
    CHECK_THROWS_WITH(read("abc", as(F16), "x.bin"), Contains("a multiple of 2"));

    const test::ScratchFolder folder;
    std::filesystem::resize_file(folder.write("huge.bin", ""), kMostFileBytes + 1);
    CHECK_THROWS_WITH(read_tensor(folder.path() / "huge.bin", as(U8)), Contains("the limit is 4 GiB"));
    CHECK_THROWS_WITH(read_tensor(folder.path() / "none.npy", {}), Contains("No such file"));
    CHECK_THROWS_WITH(read_tensor(folder.path(), as(U8)), Contains("not a regular file"));
    CHECK_THROWS_WITH(write_tensor(folder.path(), {U8, {0}, {}}), Contains("not a regular file"));
}

TEST_CASE("another format is refused by its name or its first bytes, and never taken for raw bytes") {
    const auto [name, start, words] = GENERATE(table<std::string, std::string, std::string>({
        {"x.pt", "", "a PyTorch file"},
        {"x.SafeTensors", "", "a safetensors file"},
        {"x.CSV", "1,2\n", "numpy.loadtxt"},
        {"x.txt", "1 2\n", "numpy.loadtxt"},
        {"x.npy.gz", "", "unpack it"},
        {"x.bin", "PK\3\4\0\0\x08\x08x/data.pkl"s, "a PyTorch file"},
        {"x.npy", "PK\3\4\0\0\x08\x08x/data.pkl"s, "a PyTorch file"},
        {"x.bin", "\x40\0\0\0\0\0\0\0{\"x\":{\"dtype\":\"F32\""s, "a safetensors file"},
    }));
    CHECK_THROWS_WITH(read(start, as(U8), name), Contains(name + ": ") && Contains(words));
    CHECK(chars(read("PK\3\4", as(U8), "x.bin")) == "PK\3\4");
}

TEST_CASE("every version, byte order and element order gives the same tensor") {
    std::mt19937 engine(1);
    const std::vector<std::pair<isa::Type, std::string>> types{{U8, "u1"},  {S8, "i1"},  {U16, "u2"},  {S16, "i2"},
                                                               {U32, "u4"}, {S32, "i4"}, {U64, "u8"},  {S64, "i8"},
                                                               {F16, "f2"}, {F32, "f4"}, {BF16, "V2"}, {E5M2, "f1"}};
    for (uint64_t round = 0; round < 600; ++round) {
        const auto& [type, code] = types[round % types.size()];
        const Tensor tensor = random_tensor(type, random_shape(engine), {round, {}, {}, {}});
        const bool big = engine() % 2 == 0, fortran = engine() % 2 == 0;
        const size_t width = isa::bytes_of(type);
        std::string data = chars(tensor);
        for (size_t at = 0; at < data.size(); ++at) {
            size_t rest = at / width, place = 0;
            for (size_t axis = tensor.shape.size(); axis-- > 0; rest /= tensor.shape[axis])
                place = place * tensor.shape[axis] + rest % tensor.shape[axis];
            data[(fortran ? place : at / width) * width + (big ? width - 1 - at % width : at % width)] =
                static_cast<char>(tensor.bytes[at]);
        }
        const Tensor back =
            read(npy((big ? ">" : "<") + code, tensor.shape, data, fortran, static_cast<char>(1 + engine() % 3)));
        CAPTURE(round);
        REQUIRE((back.type == type && back.shape == tensor.shape && back.bytes == tensor.bytes));
    }
}

TEST_CASE("what is written is read back, for every type") {
    std::mt19937 engine(2);
    const test::ScratchFolder folder;
    for (uint64_t round = 0; round < 170; ++round) {
        const auto type = static_cast<isa::Type>(1 + round % 17);
        const Tensor tensor = random_tensor(type, random_shape(engine), {round, {}, {}, {}});
        for (const char* name : {"out/y.npy", "out/y.bin"}) {
            write_tensor(folder.path() / name, tensor);
            CAPTURE(round, name);
            REQUIRE(read_tensor(folder.path() / name, {type, tensor.shape}).bytes == tensor.bytes);
        }
    }
    CHECK(std::distance(std::filesystem::directory_iterator(folder.path() / "out"), {}) == 2);
    write_tensor(folder.path() / "y.npy", read("abcd", as(F16), "x.bin"));
    CHECK(folder.read("y.npy") == npy("<f2", {2}, "abcd"));
}

TEST_CASE("a damaged file is refused, or gives a consistent tensor") {
    const std::string whole = npy(">f2", {2, 3}, "abcdefghijkl", true);
    for (size_t size = 0; size < whole.size(); ++size) REQUIRE_THROWS_AS(read(whole.substr(0, size)), BadInput);
    std::mt19937 engine(3);
    int refused = 0;
    for (int round = 0; round < 3000; ++round) {
        std::string damaged = whole;
        for (size_t flips = 1 + engine() % 3; flips > 0; --flips)
            damaged[engine() % whole.size()] ^= static_cast<char>(1 << engine() % 8);
        try {
            const Tensor tensor = read(damaged);
            REQUIRE(tensor.bytes.size() == data::bytes_of(tensor.type, tensor.shape));
        } catch (const BadInput&) {
            ++refused;
        }
    }
    CHECK(refused > 2000);
}

}  // namespace
}  // namespace davsim::data
