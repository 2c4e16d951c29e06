// What kernels print, and that it leaves the findings alone.
#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <regex>
#include <string>

#include "tests/support/command.h"

using namespace davsim::test;

namespace {

CommandResult run_printing(const std::string& kernel) {
    return run_command({PRINTING_PROGRAM, kernel}, ScratchFolder());
}

// Of a kernel that has no finding. Addresses in GM differ from run to run.
std::string printed_by(const std::string& kernel) {
    const CommandResult result = run_printing(kernel);
    CHECK(result.status == 0);
    CHECK(result.err.empty());
    return std::regex_replace(result.out, std::regex("addr=[0-9a-f]{9,}"), "addr=GM");
}

std::string dumped(int label, const char* address, const char* type, const char* position, int count,
                   const char* elements) {
    return fmt::format("DumpTensor: desc={}, addr={}, data_type={}, position={}, dump_size={}\n{}\n", label, address,
                       type, position, count, elements);
}

}  // namespace

TEST_CASE("printf goes by its values' types, and survives a format that does not fit them") {
    CHECK(printed_by("formats") ==
          "[AIV Block 0/1] -3% 1099511627776 ffffffffffffffff ffffffff -1 1 34|7   |  8|c\n"
          "[AIV Block 0/1]  1.50 -2.000000 1.500000 4.000000 INF 3\n"
          "[AIV Block 0/1] text te 0x0 0x40\n"
          "[AIV Block 0/1] 3f800000 2.000000 <%s: not a string> %y <%d: no value>, no heading 1\n");
}

TEST_CASE("printf names the core in scalar code only, and is C's on the host") {
    const std::string headings = printed_by("headings");
    for (const char* core : {"C Block 0/2", "C Block 1/2", "V Block 0/4", "V Block 1/4", "V Block 2/4", "V Block 3/4"})
        CHECK_THAT(headings, Catch::Contains(fmt::format("[AI{}] here\n", core)));
    CHECK(printed_by("threads") == "thread 0 has 5\nthread 1 has 6\n");
    CHECK(printed_by("host") == "host 1.5 (nil)\n");
}

TEST_CASE("time stamps give the system counter") {
    const std::string text = printed_by("stamps");
    const std::string rest = R"(, rsv is 0, timeStamp is (\d+), pcPtr is 0, entry is 0\.\n)";
    std::smatch stamps;
    REQUIRE(std::regex_match(text, stamps, std::regex("descId is 65577" + rest + "descId is 11" + rest)));
    // 1,650 cycles are a microsecond, and the stamps take a few more.
    const int ticks = std::stoi(stamps[2]) - std::stoi(stamps[1]);
    CHECK((ticks >= 1000 && ticks < 1010));
}

TEST_CASE("a vector function prints its registers and UB as they are at each line, and computes only once") {
    CHECK(printed_by("vector_function") ==
          dumped(0, "0", "float32", "REG", 2, "[0.000000, 2.000000]") +
              dumped(1, "0", "float32", "REG", 2, "[128.000000, 130.000000]") +
              dumped(2, "0", "uint32", "REG", 1, "[1124073472]") +  // the bits of 128
              dumped(3, "fc", "float32", "UB", 2, "[126.000000, 128.000000]") +
              dumped(4, "1fc", "float32", "UB", 1, "[254.000000]") + "x[65] = 130.0, doubled\ncast\n" +
              dumped(5, "GM", "float32", "GM", 3, "[252.000000, 254.000000, 128.000000]"));
}

TEST_CASE("a dump follows its shape, its offset and its type") {
    CHECK(printed_by("shapes") ==
          dumped(1, "40", "int16", "UB", 8, "[[[0,1],\n[2,3]],\n[[4,5],\n[6,7]]]") +
              dumped(2, "40", "int16", "UB", 8,
                     "shape is [2, 3], dumpSize is 8, dumpSize is greater than shapeSize.\n[[0,1,2],\n[3,4,5]]") +
              dumped(3, "40", "int16", "UB", 4,
                     "shape is [2, 3], dumpSize is 4, data is not enough.\n[[0,1,2],\n[3,-,-]]") +
              dumped(4, "40", "int16", "UB", 2, "shape is [65536, 65536], dumpSize is 2, data is not enough.\n[0, 1]") +
              dumped(5, "60", "int16", "UB", 5, "[16, 17, 18, 19, -1]") +
              dumped(6, "40", "bool", "UB", 3, "[0, 0, 1]"));
}

// Row i of the left matrix counts from 8 i, and column j of the right one from 128 + 8 j.
TEST_CASE("only the cube core dumps its memories, once its product is done") {
    CHECK(printed_by("cube_memories") == dumped(1, "0", "float32", "L0C", 2, "[3724.000000, 3948.000000]") +
                                             dumped(2, "0", "float32", "BIAS", 2, "[16.000000, 17.000000]") +
                                             dumped(3, "20", "float32", "L1", 2, "[8.000000, 9.000000]") +
                                             dumped(4, "0", "float32", "L1", 2, "[0.000000, 1.000000]") +
                                             dumped(5, "40", "float32", "L0C", 1, "[12140.000000]") +
                                             dumped(6, "0", "float32", "BIAS", 1, "[16.000000]"));
}

TEST_CASE("a dump of a tensor that is unwritten, too short, queued or free is no finding") {
    CHECK_THAT(printed_by("careless_dumps"),
               Catch::EndsWith("nan]\n" + dumped(2, "0", "float32", "UB", 2, "[0.000000, 1.000000]") +
                               dumped(3, "0", "float32", "UB", 2, "[0.000000, 1.000000]")));
}

TEST_CASE("a race that only a dump prevents is a warning that names the dump") {
    const CommandResult result = run_printing("missing_flag");
    CHECK(result.out == dumped(1, "0", "float32", "UB", 2, "[0.000000, 1.000000]"));
    CHECK_THAT(result.err, Catch::Contains("warning: race in kernel missing_flag: MTE2 writes 32 bytes of UB from 0x0, "
                                           "MTE3 reads them, and only a dump orders the two") &&
                               Catch::Contains("| DumpTensor(tile, 1, 2);"));
    CHECK_THAT(result.err, Catch::Contains("error: race in kernel missing_flag: MTE3 reads 32 bytes of UB from 0x0, "
                                           "MTE2 writes them, and nothing orders the two"));
}

TEST_CASE("a vector function that prints keeps its findings") {
    const CommandResult result = run_printing("faulty_function");
    CHECK(result.status == 3);
    CHECK_THAT(result.err, Catch::Contains("error: race") && Catch::Contains("uninitialized"));
}

TEST_CASE("TPRINT keeps each core's tile together, and marks its valid part") {
    const std::string text = printed_by("tiles");
    for (const int first : {0, 8}) {
        CHECK_THAT(text,
                   Catch::Contains(fmt::format(
                       "=== [TPRINT Tile] Data Type: float32, Layout: ND, TileType: Vec ===\n"
                       "  Shape: [2, 8], Valid Shape: [1, 2]\n"
                       "    {0}.00     {1}.00|     {0}.00     {0}.00     {0}.00     {0}.00     {0}.00     {0}.00\n"
                       "-------- --------| -------- -------- -------- -------- -------- --------\n"
                       "    -nan     -nan|",
                       first, first + 1)));
        CHECK_THAT(text, Catch::Contains(fmt::format("=== [TPRINT GlobalTensor] Data Type: float32, Layout: ND ===\n"
                                                     "  Shape: [1, 1, 1, 1, 2]\n  Batch [0, 0, 0]:\n"
                                                     "  {}.0000   {}.0000\n",
                                                     first, first + 1)));
    }
}

TEST_CASE("TPRINT shows a product in rows, and not in fractals") {
    constexpr int kSize = 32;
    std::string expected =
        "=== [TPRINT Tile] Data Type: float32, Layout: Nz, TileType: Acc ===\n"
        "  Shape: [32, 32], Valid Shape: [32, 32]\n";
    // The later rows have sums that a float must round.
    for (int row = 0; row < 20; ++row) {
        for (int column = 0; column < kSize; ++column) {
            int sum = 0;
            for (int k = 0; k < kSize; ++k) sum += (row * kSize + k) * (k * kSize + column);
            expected += fmt::format("{}.00{}", sum, column + 1 < kSize ? ' ' : '\n');
        }
    }
    CHECK_THAT(printed_by("product_tile"), Catch::StartsWith(expected));
}

// The vendor's library gets these headers before the source's first line.
TEST_CASE("ASCENDC_DUMP=0 silences kernels and not the host, however late it is defined") {
    const ScratchFolder folder;
    folder.write("quiet.asc", R"(
        #include <acl/acl.h>
        #include <davsim/dump.h>
        #define ASCENDC_DUMP 0
        #include "kernel_operator.h"
        using namespace AscendC;
        __simt_vf__ void in_threads() { printf("threads\n"); }
        __global__ __vector__ void quiet() {
            printf("scalar %d\n", 1);
            PRINTF("scalar\n");
            PrintTimeStamp(1);
            DumpTensor(LocalTensor<float>(TPosition::VECIN, 0, 8), 1, 8);
            ascendc_assert(false);
            __VEC_SCOPE__ { vector_s32 lanes; vci(lanes, 0); asc_dump<int>(lanes, 2, 1); }
            asc_vf_call<in_threads>(dim3(1));
        }
        int main() { aclrtSetDevice(0); quiet<<<1>>>(); printf("host %d\n", aclrtSynchronizeDevice()); })");
    REQUIRE(run_command({davsim_command(), "cc", "quiet.asc", "-o", "quiet"}, folder).status == 0);
    CHECK(run_command({"./quiet"}, folder).out == "host 0\n");
}
