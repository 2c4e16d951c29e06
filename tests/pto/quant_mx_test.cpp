// Uses the QuantMX example with files, as a user does.
#include <array>
#include <catch2/catch.hpp>
#include <cstring>
#include <filesystem>
#include <sstream>

#include "tests/support/command.h"

namespace {

using davsim::test::CommandResult;
using davsim::test::ScratchFolder;

CommandResult quant_mx(const std::string& arguments, const ScratchFolder& folder) {
    std::vector<std::string> argv{QUANT_MX_COMMAND};
    std::istringstream words(arguments);
    for (std::string word; words >> word;) argv.push_back(word);
    return davsim::test::run_command(argv, folder);
}

// Groups of 32 bf16 values, each with its first two given and the rest zero.
std::string groups(const std::vector<std::array<uint16_t, 2>>& starts) {
    std::string bytes(starts.size() * 64, '\0');
    for (size_t i = 0; i < starts.size(); ++i) std::memcpy(&bytes[i * 64], starts[i].data(), 4);
    return bytes;
}

size_t files_in(const ScratchFolder& folder) {
    return std::distance(std::filesystem::directory_iterator(folder.path()), {});
}

}  // namespace

TEST_CASE("quant_mx writes the elements and scales of its input file") {
    const ScratchFolder folder;
    // 1.875 and -1; zeros; infinity and 1; NaN and 1.
    folder.write("x", groups({{0x3FF0, 0xBF80}, {0, 0x8000}, {0x7F80, 0x3F80}, {0x7FC0, 0x3F80}}));
    const std::string files =
        " --shape 128 --input x --output y --scale s --performance-mode " + std::string(GENERATE("0", "1"));

    SECTION("ROUND_DOWN clips 480 to 448") {
        REQUIRE(quant_mx("--mode ROUND_DOWN" + files, folder).status == 0);
        CHECK(folder.read("s") == std::string("\x77\x00\xF7\xFF", 4));
        const std::string y = folder.read("y");
        REQUIRE(y.size() == 128);
        CHECK(y.substr(0, 2) == "\x7E\xF8");
        CHECK(y.substr(32, 2) == std::string("\x00\x80", 2));
        CHECK(y.substr(96) == std::string(32, '\x7F'));
    }
    SECTION("ROUND_UP takes the next scale, and e2m1 packs two to a byte") {
        REQUIRE(quant_mx("--mode ROUND_UP --to e2m1" + files, folder).status == 0);
        CHECK(folder.read("s") == std::string("\x7E\x00\xFE\xFF", 4));
        const std::string y = folder.read("y");
        REQUIRE(y.size() == 64);
        CHECK(y[0] == '\xC6');  // 3.75 rounds to 4, then -2
        CHECK(y.substr(48) == std::string(16, '\x77'));
    }
    CHECK(files_in(folder) == 3);
}

TEST_CASE("quant_mx along axis -2 pairs the scales of each column") {
    // The groups of the test above: the first two down column 0, and the others down column 1.
    std::array<std::array<uint16_t, 2>, 64> x{};
    x[0] = {0x3FF0, 0x7F80};
    x[1] = {0xBF80, 0x3F80};
    x[32] = {0, 0x7FC0};
    x[33] = {0x8000, 0x3F80};
    const ScratchFolder folder;
    folder.write("x", std::string(reinterpret_cast<const char*>(x.data()), sizeof x));
    const std::string files = " --shape 64,2 --axis -2 --input x --output y --scale s";

    SECTION("e4m3") {
        REQUIRE(quant_mx("--mode ROUND_DOWN" + files, folder).status == 0);
        CHECK(folder.read("s") == std::string("\x77\x00\xF7\xFF", 4));
        const std::string y = folder.read("y");
        REQUIRE(y.size() == 128);
        CHECK(y.substr(0, 4) == std::string("\x7E\x7E\xF8\x00", 4));
        CHECK(y.substr(64, 4) == std::string("\x00\x7F\x80\x7F", 4));
    }
    SECTION("e2m1 packs neighbouring columns") {
        REQUIRE(quant_mx("--mode ROUND_UP --to e2m1" + files, folder).status == 0);
        CHECK(folder.read("s") == std::string("\x7E\x00\xFE\xFF", 4));
        const std::string y = folder.read("y");
        REQUIRE(y.size() == 64);
        CHECK(y.substr(0, 2) == "\x76\x0C");
        CHECK(y.substr(32, 2) == "\x70\x78");
    }
}

TEST_CASE("quant_mx takes a tensor of 2^28 elements as far as its input") {
    const CommandResult result = quant_mx("--shape 16384,16384 --input absent", ScratchFolder());
    CHECK_THAT(result.err, Catch::Contains("16384x16384 of bf16 needs 536870912 bytes"));
}

TEST_CASE("quant_mx refuses bad files and leaves its outputs as they were") {
    const auto [arguments, message] = GENERATE(table<std::string, std::string>({
        {"--input absent --scale s", "cannot read absent: No such file or directory; 128 of bf16 needs 256 bytes"},
        {"--input x --scale s --from fp32", "x has 256 bytes, but 128 of fp32 needs 512 bytes"},
        {"--input /dev/zero", "/dev/zero has more than 256 bytes"},
        {"--input . --scale s", "cannot read .: Is a directory"},
        {"--input x --scale absent/s", "cannot write absent/s: No such file or directory"},
        {"--input x --scale .", "cannot write .: Is a directory"},
        {"--input x --scale /dev/full", "cannot write /dev/full: No space left on device"},
        {"--input x --scale ./y", "must be different files"},
        {"--input x --scale x", "must not overwrite --input"},
    }));
    const ScratchFolder folder;
    folder.write("x", std::string(256, '\0'));
    folder.write("y", "earlier");

    const CommandResult result = quant_mx("--shape 128 --output y " + arguments, folder);
    CHECK(result.status == 2);
    CHECK_THAT(result.err, Catch::Contains(message));
    CHECK(folder.read("y") == "earlier");
    CHECK(files_in(folder) == 2);
}

TEST_CASE("quant_mx refuses a shape with the rule that it breaks") {
    const auto [arguments, rule] = GENERATE(table<std::string, std::string>({
        {"--shape 1,1,1,1,128", "rank 1 to 4, not 5"},
        {"--shape 2,128 --view 128", "--view must have the rank of --shape"},
        {"--shape 2,128 --tile 1,1,128", "--tile must have the rank of --shape"},
        {"--shape 2,0", "--shape must be numbers from 1"},
        {"--shape 2,,128", "--shape must be numbers from 1"},
        {"--shape 2x128", "--shape must be numbers from 1"},
        {"--shape 99999999999999999999", "--shape must be numbers from 1"},
        {"--shape 65536,65536,65536,65536", "at most 268435456 elements"},
        {"--from fp32 --to e2m1", "needs --from bf16 or fp16"},
        {"--shape 96 --performance-mode 0", "--shape must be a multiple of 64, not 96"},
        {"--shape 192 --view 96 --performance-mode 0", "--view must be a multiple of 64, not 96"},
        {"--shape 128 --tile 48", "--tile must be a multiple of 32, not 48"},
        {"--shape 128 --view 64", "a multiple of 256 bytes"},
        {"--shape 128 --axis -2", "rank 2 or more"},
        {"--shape 96,8 --axis -2", "second to last dimension of --shape must be a multiple of 64, not 96"},
        {"--shape 128,8 --view 32,8 --axis -2", "second to last dimension of --view must be a multiple of 64"},
        {"--shape 128,8 --tile 32,8 --axis -2", "second to last dimension of --tile must be a multiple of 64"},
        {"--shape 64,8 --tile 64,3 --axis -2 --to e2m1", "last dimension of --tile must be a multiple of 2, not 3"},
    }));
    const CommandResult result = quant_mx(arguments, ScratchFolder());
    CHECK(result.status == 2);
    CHECK_THAT(result.err, Catch::Contains(rule));
}
