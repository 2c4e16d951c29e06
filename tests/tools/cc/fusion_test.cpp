// Which vector functions `davsim cc` lets the model fuse, and that only their time changes.
#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "tests/support/command.h"

using namespace davsim::test;
using nlohmann::json;

namespace {

json launches_of(const std::string& flag) {
    const ScratchFolder folder;
    REQUIRE(run_command({davsim_command(), "cc", flag, ROWS_SOURCE, "-o", "main"}, folder).err.empty());
    const CommandResult run = run_command({davsim_command(), "run", "--report", ".", "./main"}, folder);
    CHECK(run.status == 0);
    CHECK(run.out == "9 9 9 9 9 9 9 9 ");
    const json report = json::parse(folder.read("report.json"));
    CHECK(report["findings"].empty());
    return report["launches"];
}

uint64_t sum_of(const char* member, const json& launch) {
    uint64_t sum = 0;
    for (const json& function : launch["vector_functions"]) sum += function[member].get<uint64_t>();
    return sum;
}

}  // namespace

TEST_CASE("vector functions are fused if only scalar arithmetic lies between them, unless the flag forbids it") {
    const json fused = launches_of("-O0"), apart = launches_of("--cce-simd-vf-fusion=false");
    REQUIRE(fused.size() == 8);
    for (size_t index = 0; index < fused.size(); ++index) {
        CAPTURE(fused[index]["kernel"]);
        const bool fuses = index < 2;
        CHECK(sum_of("fused_calls", fused[index]) == (fuses ? 1 : 0));
        CHECK(sum_of("fused_calls", apart[index]) == 0);
        CHECK(sum_of("instructions", fused[index]) == sum_of("instructions", apart[index]));
        if (fuses) {
            CHECK(sum_of("cycles", fused[index]) + 64 < sum_of("cycles", apart[index]));
            CHECK(fused[index]["cycles"] < apart[index]["cycles"]);
        } else {
            CHECK(fused[index]["cycles"] == apart[index]["cycles"]);
        }
    }
}
