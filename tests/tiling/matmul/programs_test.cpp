// Whole programs: which tiling library they get, and what the vendor's Matmul needs of the compiler.
#include <catch2/catch.hpp>

#include "tests/support/command.h"

using Catch::Contains;
using davsim::test::CommandResult;
using davsim::test::ScratchFolder;

namespace {

// In `script`, $0 is davsim.
CommandResult succeed(const ScratchFolder& folder, const std::string& script) {
    CommandResult result =
        run_command({"sh", "-ec", "eval \"$(\"$0\" env)\"\n" + script, davsim::test::davsim_command()}, folder);
    INFO(result.out << result.err);
    REQUIRE(result.status == 0);
    return result;
}

}  // namespace

TEST_CASE("the summary names davsim's choice of tiling, and a program's own library wins") {
    const ScratchFolder folder;
    folder.write("main.cpp", R"(
        #include "lib/matmul/matmul_tiling.h"
        int main() {
            matmul_tiling::MatmulApiTiling tiler;
            TCubeTiling tiling;
            std::printf("%ld ", tiler.GetTiling(tiling));
            tiler.SetOrgShape(32, 48, 64);
            tiler.GetTiling(tiling);
            tiler.GetTiling(tiling);
            std::printf("%d", tiling.baseN);
        })");
    const CommandResult bundled =
        succeed(folder, R"(bisheng -c main.cpp; bisheng main.o; "$0" run --report r ./a.out)");
    CHECK(bundled.out == "-1 48");
    CHECK_THAT(bundled.err, Contains("GetTiling failed: M must be positive"));
    CHECK_THAT(bundled.err, Contains("chosen by davsim, and the vendor's library may choose another\n"
                                     "  matmul 32 x 48 x 64: 1 core with shares of 32 x 48 x 64, in base blocks of "
                                     "32 x 48 x 64\ndavsim:"));
    CHECK_THAT(succeed(folder, "grep -A1 tilings r/report.json").out, Contains("matmul 32 x 48 x 64"));
    CHECK(succeed(folder, "c++ main.o -L$ASCEND_HOME_PATH/lib64 -ltiling_api; ./a.out").out == "-1 48");

    folder.write("own/own.cpp", R"(
        #include "lib/matmul/matmul_tiling.h"
        int64_t matmul_tiling::MatmulApiTiling::GetTiling(TCubeTiling& tiling) { return tiling.baseN = 7; })");
    const CommandResult own = succeed(folder, R"(
        bisheng -c own/own.cpp; ar rc own/libtiling_api.a own.o
        bisheng main.o -L own -ltiling_api; "$0" run ./a.out)");
    CHECK(own.out == "7 7");
    CHECK_THAT(own.err, !Contains("chosen by davsim"));
}

TEST_CASE("a message at the start of the scalar buffer is not null") {
    const ScratchFolder folder;
    folder.write("queue.asc", R"(
        #include <acl/acl.h>
        using Message = __ssbuf__ uint64_t*;
        __aicore__ inline Message receive(int slot) {
            Message message = reinterpret_cast<Message>(0) + slot;
            if (*message == 0) return nullptr;
            return message;
        }
        __global__ __mix__(1, 2) void serve(int slots) {
        #ifdef __DAV_CUBE__
            for (int slot = 0; slot < slots; ++slot) {
                reinterpret_cast<Message>(0)[slot] = slot != 1;
                printf("%d", receive(slot) != nullptr);
            }
        #endif
        }
        int main() { aclrtSetDevice(0); serve<<<1, nullptr, nullptr>>>(3); return aclrtSynchronizeDevice(); })");
    CHECK(succeed(folder, R"(bisheng -include cstdio queue.asc; "$0" run ./a.out)").out == "101");
}
