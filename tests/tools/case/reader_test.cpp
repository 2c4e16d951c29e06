// Reading case files, with no kernel.
#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <random>
#include <set>

#include "tests/support/command.h"
#include "tools/case/case.h"
#include "tools/case/entry.h"
#include "tools/case/variants.h"
#include "tools/support/bad_input.h"

namespace davsim::cases {
namespace {

using Catch::Contains;

std::vector<Case> read(const std::string& text) {
    const test::ScratchFolder folder;
    return read_case(folder.write("c.toml", text));
}

constexpr std::string_view kSample = R"(version = 1
kernel = 'src\k.asc'
defines = { TILE = 1, SCALE = 2.0 }
set.gm.bytes = 4096
suppress = ["race:k.asc:4"]
[matrix]
size = [{ rows = 2, cols = 64 }, { rows = 3, cols = 32 }]
defines.TILE = [8, 16]
blocks = [4]
[[arg]]
random = { seed = "${variant}" }
shape = ["${rows}", "${rows * cols / 32}"]
save = "y_${rows}_${variant}.npy"
[[arg]]
value = { a = [1, 2] }
)";

TEST_CASE("a matrix expands in the file's order, the last axis fastest") {
    const std::vector<Case> variants = read(std::string(kSample));
    REQUIRE(variants.size() == 4);
    CHECK(variants[1].name == "rows=2 cols=64 TILE=16 blocks=4");
    const Case& third = variants[2];
    CHECK(third.flags == std::vector<std::string>{"-DSCALE=2.0", "-DTILE=8"});
    CHECK(third.blocks.value_or(Node{}).whole == 4);
    CHECK(third.kernel.path().string().ends_with("/src/k.asc"));
    CHECK(third.overrides.at(0).option == "gm.bytes=4096");
    CHECK(third.arguments[0].find("shape")->text() == "3x3");
    CHECK(third.arguments[0].find("save")->string() == "y_3_3.npy");
}

TEST_CASE("an entry may be spelt as in the source") {
    std::vector<binary::KernelInfo> kernels;
    for (const char* name : {"k<_Float16>", "k<_Float16, 2>", "k<__bf16, 16U, true>", "k<signed char, -3L>",
                             "k<unsigned int, (ns::Mode)1>", R"(c<(unsigned char)'\a'>)", "c<(unsigned char)','>",
                             R"(c<(signed char)'\xfd'>)", "kk<Box<unsigned short>, float8_e4m3_t>"})
        kernels.emplace_back().name = name;
    const auto [entry, indices] = GENERATE(table<std::string, std::vector<int>>({
        {"k<half>", {0}},
        {"k<_Float16>", {0}},
        {"ns::k< float16_t , 2 >", {1}},
        {"k<bfloat16_t>", {2}},
        {"k<bfloat16_t, 0x10, 1>", {2}},
        {"k<bfloat16_t, 1>", {}},
        {"k<std::int8_t, -3>", {3}},
        {"k<uint8_t, -3>", {}},
        {"k<uint32_t, 1>", {4}},
        {"c<7>", {5}},
        {"c<44>", {6}},
        {"c<-3>", {7}},
        {"kk<Box<uint16_t>, fp8_e4m3fn_t>", {8}},
        {"kk", {8}},
        {"k", {0, 1, 2, 3, 4}},
        {"k<'", {}},
    }));
    CAPTURE(entry);
    std::vector<int> found;
    for (const binary::KernelInfo* kernel : kernels_named(entry, kernels)) found.push_back(kernel - kernels.data());
    CHECK(found == indices);
}

TEST_CASE("a wrong case is refused with its line and what was expected") {
    const auto [text, message] = GENERATE(table<std::string, std::string>({
        {"version = 2\nnew = 1", ":2: the case has version 2"},
        {"max_cycle = 5", ":2: unknown key 'max_cycle'; did you mean 'max_cycles'?"},
        {"blocks = '2'", ":2: 'blocks' must be a whole number of at least 1, not the string '2'"},
        {"defines.A = 1", ":2: 'defines' needs a source"},
        {"checks = 'raec'", "c.toml:2: "},
        {R"(config = "a\new.toml")", ":2: 'config' has a control character"},
        {R"(config = "a\slow.toml")", "between single quotes"},
        {"[arg]\nvalue = 1", ":2: write [[arg]]"},
        {"[[arg]]\nvalue = 1\nblocks = 2", ":4: 'blocks' belongs above"},
        {"[[arg]]\ninput = 'x.npy'\nvalue = 1", ":4: 'input' does not go with 'value'"},
        {"[[arg]]\ninput = 'x.npy'\nrtol = 1", ":4: 'rtol' needs 'expect'"},
        {"[[arg]]\ninput = 'x.npy'\nsave = './x.npy'", ":4: saving './x.npy' would replace"},
        {"[[arg]]\nshape = 1\nmismatches.share = 0.1", ":4: 'mismatches' needs 'expect'"},
        {"[[arg]]\nexpect = [1]\nmismatches = 3", ":4: 'mismatches' must be a table"},
        {"[[arg]]\nexpect = [1]\nmismatches.share = 1", ":4: 'share' must be a fraction"},
        {"[[arg]]\ninput = 'x.pt'", ":3: x.pt: it is a PyTorch file"},
        {"[[arg]]\nexpect = 'y.safetensors'", ":3: y.safetensors: it is a safetensors file"},
        {"[[arg]]\nshape = 1\nsave = 'y.csv'", ":4: 'save' must be the name of an .npy file"},
        {"[[arg]]\nvalue = '${n}'", ":3: the matrix has no variable 'n'"},
        {"matrix.n = [3]\n[[arg]]\nvalue = '${n / 2}'", "3 is no multiple of 2"},
        {"matrix.block = [1, 2]", ":2: nothing refers to ${block}"},
        {"matrix.blocks = [1, 2]\n[[arg]]\nshape = 4\nsave = 'y.npy'", ":5: 'y.npy' would be saved twice"},
        {fmt::format("matrix.a = [{0}]\nmatrix.b = [{0}]", fmt::join(std::vector(65, 1), ",")), "at most 4096"},
        {fmt::format("matrix.blocks = [{0}]\narg = [{{input = [{0}]}}]", fmt::join(std::vector(4000, 1), ",")),
         "expands to more than 256 MiB"},
        {std::string(1 << 20, '#'), "a case has at most 1048576"},
    }));
    CHECK_THROWS_WITH(read("kernel = 'k.so'\n" + text), Contains(message));
}

TEST_CASE("a search tells cases, broken ones too, from other TOML") {
    const test::ScratchFolder folder;
    CHECK(is_case(folder.write("a.toml", "\xEF\xBB\xBFkernel = \"unclosed\r\n")));
    CHECK(is_case(folder.write("b.toml", "kernal = 'k.so'\n[[arg]]\n")));
    CHECK_FALSE(is_case(folder.write("c.toml", "extends = 'x'\n[tool]\nkernel = 'python3'\n")));
    std::string wide = "\xFF\xFE";
    for (const char letter : kSample) wide += {letter, '\0'};
    CHECK(is_case(folder.write("d.toml", wide)));
    CHECK_THROWS_WITH(list_variants(folder.path() / "d.toml"), Contains("UTF-16"));
    CHECK_THROWS_WITH(list_variants(folder.write("e.toml", "")), Contains("it is empty"));
}

TEST_CASE("a random matrix has each combination once") {
    std::mt19937 random(1);
    for (int round = 0; round < 40; ++round) {
        std::string text = "kernel = 'k.so'\n[matrix]\n";
        std::string formula = "1";
        size_t count = 1;
        // Powers of a prime on each axis, so that a product names its combination.
        for (const int prime : {7, 2, 5, 3}) {
            std::vector<int> values = {prime};
            for (uint32_t more = random() % 4; more > 0; --more) values.push_back(values.back() * prime);
            text += fmt::format("p{} = [{}]\n", prime, fmt::join(values, ", "));
            formula += fmt::format(" * p{}", prime);
            count *= values.size();
        }
        text += fmt::format("[[arg]]\nvalue = '${{{}}}'", formula);
        const std::vector<Case> variants = read(text);
        std::set<int64_t> products;
        for (const Case& variant : variants) products.insert(variant.arguments[0].items[0].integer(1));
        CHECK(variants.size() == count);
        CHECK(products.size() == count);
    }
}

TEST_CASE("a damaged case is read, or refused with a line") {
    const std::vector<std::string> pieces = {"",  "\"", "[",  "]", "{",    "}", "${",  "-",
                                             "0", ".",  "\n", "=", "\xFF", "*", "1e99"};
    const test::ScratchFolder folder;
    std::mt19937 random(2);
    int refused = 0;
    constexpr int kRounds = 1500;
    for (int round = 0; round < kRounds; ++round) {
        std::string text(kSample);
        const size_t at = random() % text.size();
        const size_t cut = random() % 4;
        text.replace(at, cut, pieces[random() % pieces.size()]);
        CAPTURE(text);
        try {
            const std::vector<Case> variants = read_case(folder.write("c.toml", text));
            CHECK_FALSE(variants.empty());
        } catch (const BadInput& error) {
            ++refused;
            CHECK_THAT(error.what(), Catch::Matches(R"([^:]*c\.toml:[1-9][0-9]*: [\s\S]+)"));
        }
    }
    CHECK(refused > 0);
    CHECK(refused < kRounds);
}

}  // namespace
}  // namespace davsim::cases
