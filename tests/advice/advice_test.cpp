// Advice points at a line where it can be followed, and predicts the cycles of the twin that follows it.
#include <catch2/catch.hpp>
#include <fstream>
#include <nlohmann/json.hpp>

#include "tests/support/command.h"
#include "tools/operator/case_advice.h"

namespace davsim::test {
namespace {

using Catch::Contains;
using nlohmann::json;

// A program fails if a twin's results differ, and davsim if there is a finding.
json launches_of(const std::string& program) {
    const ScratchFolder folder;
    const CommandResult result = run_command({davsim_command(), "run", "--report", "out", program}, folder);
    INFO(result.out << result.err);
    REQUIRE(result.status == 0);
    return json::parse(folder.read("out/report.json")).at("launches");
}

// As in twins.asc.
enum class Form { Calls, Registers, Prefetching };

const json& twin(const std::string& computation, Form form, int buffers = 2) {
    static const json kLaunches = launches_of(TWINS);
    const std::string name = "twin<" + computation + ", (Form)" + std::to_string(static_cast<int>(form)) +
                             ", (unsigned char)'\\x0" + std::to_string(buffers) + "'>";
    const auto found =
        std::find_if(kLaunches.begin(), kLaunches.end(), [&](const json& each) { return each.at("kernel") == name; });
    INFO(name);
    REQUIRE(found != kLaunches.end());
    return *found;
}

std::vector<json> all_advice(const json& launch, const std::string& kind) {
    std::vector<json> found;
    for (const json& advice : launch.at("profile").at("advice")) {
        if (advice.at("kind") == kind) found.push_back(advice);
    }
    return found;
}

json only_advice(const json& launch, const std::string& kind) {
    const std::vector<json> found = all_advice(launch, kind);
    INFO(launch.at("profile").at("advice").dump(1));
    REQUIRE(found.size() == 1);
    return found[0];
}

std::string quoted_line(const json& advice) {
    std::ifstream source(advice.at("file").get<std::string>());
    std::string line;
    for (int number = 0; number < advice.at("line"); ++number) std::getline(source, line);
    return line;
}

// Gives the message. The gain is held to a tenth as well as the cycles, since a small gain would otherwise always pass.
std::string check_followed(const std::string& kind, const std::string& line, const json& naive, const json& followed) {
    const json advice = only_advice(naive, kind);
    CHECK_THAT(quoted_line(advice), Contains(line));
    const double before = naive.at("cycles"), after = followed.at("cycles"), predicted = advice.at("predicted_cycles");
    CHECK(predicted == Approx(after).epsilon(0.1));
    CHECK(before - predicted == Approx(before - after).epsilon(0.1));
    CHECK(all_advice(followed, kind).empty());
    return advice.at("message");
}

std::string check_rewritten(const std::string& computation) {
    return check_followed("tensor-calls", "the calls of " + computation, twin(computation, Form::Calls),
                          twin(computation, Form::Registers));
}

TEST_CASE("element-wise calls become one loop") {
    CHECK_THAT(check_rewritten("Addition"), Contains("4 tensor calls") && !Contains("loops"));
    CHECK_THAT(check_rewritten("Quantization"), Contains("5 tensor calls") && !Contains("loops"));
}

TEST_CASE("a reduction and a trip through the scalar unit become two loops in a loop over the rows") {
    for (const std::string computation : {"Normalization", "RowQuantization"}) {
        CHECK_THAT(check_rewritten(computation), Contains("scalar unit") && Contains("the loop around them") &&
                                                     Contains("2 loops") && !Contains("barrier"));
    }
}

TEST_CASE("tile calls become two loops, which pass a dear value through UB") {
    const json launches = launches_of(TILES);
    CHECK_THAT(check_followed("tensor-calls", "the tile calls", launches.at(0), launches.at(1)),
               Contains("2 loops") && Contains("barrier"));
    // The scalar unit runs ahead here, so a second buffer is all that the load needs.
    CHECK(all_advice(launches.at(0), "late-load").empty());
    CHECK_THAT(quoted_line(only_advice(launches.at(0), "single-buffering")), Contains("TLOAD"));
}

TEST_CASE("a load behind a wait of the scalar unit is prefetched") {
    for (const std::string computation : {"Normalization", "RowQuantization"}) {
        CHECK_THAT(check_followed("late-load", "the load of x", twin(computation, Form::Calls),
                                  twin(computation, Form::Prefetching)),
                   Contains("depth of 2") && !Contains("second buffer"));
    }
    CHECK_THAT(check_followed("late-load", "the load of x", twin("Normalization", Form::Calls, 1),
                              twin("Normalization", Form::Prefetching, 1)),
               Contains("second buffer"));
}

TEST_CASE("a queue gets its second buffer at its InitBuffer") {
    CHECK_THAT(check_followed("single-buffering", "the buffers of x", twin("Addition", Form::Calls, 1),
                              twin("Addition", Form::Calls, 2)),
               Contains("likewise at line"));
}

TEST_CASE("blocks are added at the launch") {
    CHECK_THAT(quoted_line(only_advice(twin("Addition", Form::Calls), "idle-cores")), Contains("<<<"));
}

const json& helped(size_t launch) {
    static const json kLaunches = launches_of(HELPERS);
    return kLaunches.at(launch);
}

TEST_CASE("a library's loop is not the author's to unroll, and its buffers are padded where they are made") {
    CHECK(all_advice(helped(1), "dependency-chain").empty());
    CHECK_THAT(quoted_line(only_advice(helped(1), "bank-conflict")), Contains("the higher buffer"));
}

TEST_CASE("a helper's callers are told apart for their data, and merged for its code") {
    const json& launch = helped(0);
    const std::vector<json> copies = all_advice(launch, "small-copies");
    REQUIRE(copies.size() == 2);
    CHECK_THAT(quoted_line(copies[0]) + quoted_line(copies[1]), Contains("first caller") && Contains("second caller"));
    CHECK_THAT(quoted_line(only_advice(launch, "dependency-chain")), Contains("the loop of the helper"));
}

TEST_CASE("a case gets its blocks at its key") {
    const ScratchFolder folder;
    folder.write("copy.asc", R"(
        __global__ __vector__ void copy(__gm__ uint8_t* data) {
            for (int tile = get_block_idx(); tile < 32; tile += get_block_num()) {
                copy_gm_to_ubuf_align_v2((__ubuf__ uint8_t*)0, data + tile * 4096, 0, 1, 4096, 0, 0, false, 0, 0, 0);
                pipe_barrier(PIPE_ALL);
                copy_ubuf_to_gm_align_v2(data + tile * 4096, (__ubuf__ uint8_t*)0, 0, 1, 4096, 0, 0, 0);
                pipe_barrier(PIPE_ALL);
            }
        })");
    const auto advice_with = [&](const std::string& keys) {
        folder.write("copy.toml",
                     "kernel = 'copy.asc'\n" + keys + "[[arg]]\ndtype = 'uint8'\nshape = 131072\nfill = 1\n");
        const CommandResult result = run_command({davsim_command(), "run", "--report", "out", "copy.toml"}, folder);
        INFO(result.err);
        REQUIRE(result.status == 0);
        return only_advice(json::parse(folder.read("out/report.json")).at("launches").at(0), "idle-cores");
    };
    const json at_key = advice_with("\nblocks = 2\n"), without_key = advice_with("");
    CHECK(at_key.at("file") == "copy.toml");
    CHECK(at_key.at("line") == 3);
    CHECK(without_key.at("line") == 1);
    CHECK_THAT(without_key.at("message").get<std::string>(), Contains("`blocks`"));
}

TEST_CASE("advice on an operator points into its tiling, and names the fields that fit in both name and value") {
    const ScratchFolder folder;
    folder.write("op/op_host/tiling.cpp", "// SetBlockDim() comes last.\n\ncontext->SetBlockDim(cores);\n");
    const cases::Case given = cases::read_case(folder.write("op.toml", "operator = 'op'\n")).at(0);
    operators::Choice choice;
    choice.blocks = 8;
    choice.tiling = {{"totalCoreNum", 64}, {"usedCoreNum", 8}, {"rows", 8}, {"buffer_num", 1}, {"batch", 1}};
    const auto pointed = [&](const std::string& kind) {
        nlohmann::ordered_json launch;
        launch["profile"]["advice"] = {{{"kind", kind}, {"file", "kernel.cpp"}, {"line", 50}, {"message", "Do it."}}};
        operators::point_advice_at_case(launch, given, &choice);
        return json(launch["profile"]["advice"][0]);
    };
    const json blocks = pointed("idle-cores");
    CHECK(quoted_line(blocks) == "context->SetBlockDim(cores);");
    CHECK_THAT(blocks.at("message").get<std::string>(), Catch::EndsWith("is `usedCoreNum`."));
    CHECK_THAT(pointed("single-buffering").at("message").get<std::string>(), Catch::EndsWith("is `buffer_num`."));

    folder.write("op/op_host/other_tiling.cpp", "context->SetBlockDim(1);\n");
    CHECK(quoted_line(pointed("idle-cores")) == "operator = 'op'");
}

}  // namespace
}  // namespace davsim::test
