// What the trace and the waveform show of mistakes, of who hands over to whom, and of vector functions.
#include <map>
#include <sstream>

#include "tests/tools/report/pump.h"

namespace davsim::test {
namespace {

using Catch::Contains;
using Catch::EndsWith;
using nlohmann::json;

// As in timeline.asc.
enum Mistake { kWrongFlag, kPastTheEnd, kNoFlag };
constexpr const char *kLoad = "timeline.asc:11", *kSet = "timeline.asc:13", *kWait = "timeline.asc:14",
                     *kStore = "timeline.asc:17", *kBarrier = "timeline.asc:18";

struct Timelines : Pump {
    CommandResult run_kernel(const std::string& entry, int mistake, Words options = {}) const {
        write("x.bin", std::string(2048, 'a'));
        write("c.toml", fmt::format("kernel = '{}'\nentry = '{}'\nblocks = 4\n[[arg]]\ninput = 'x.bin'\n[[arg]]\n"
                                    "input = 'x.bin'\n[[arg]]\nvalue = {}\n",
                                    TIMELINE_KERNELS, entry, mistake));
        options.insert(options.begin(), {"run", "c.toml", "--report", "out", "--vcd"});
        return davsim(options);
    }

    // The last events of each name on the last core, by "TRACK NAME".
    std::map<std::string, json> last_events() const {
        std::map<std::string, json> last;
        json trace = json::parse(read("out/trace.json"));
        for (json& event : trace["traceEvents"]) {
            if (event["pid"] == "core1.veccore1")
                last[event["tid"].get<std::string>() + ' ' + event["name"].get<std::string>()] = event["args"];
        }
        return last;
    }

    // Of one bit of the last core, in order.
    std::string levels_of(const std::string& signal) const {
        std::istringstream words(read("out/trace.vcd"));
        std::string code, levels;
        bool in_core = false;
        for (std::string word, last; words >> word; last = word) {
            if (last == "module") in_core = word == "core1_veccore1";
            if (in_core && word == signal) code = last;
            if (!code.empty() && word.substr(1) == code && !levels.ends_with(word[0])) levels += word[0];
        }
        return levels;
    }
};

TEST_CASE_METHOD(Timelines, "a deadlock's trace ends with the stuck waits, and nothing takes it for a measurement") {
    const CommandResult result = run_kernel("relay", kWrongFlag);
    REQUIRE(result.status == 3);
    CHECK_THAT(result.err, !Contains("bound by") && !Contains("to save"));
    const json launch = report("out")["launches"][0];
    CHECK((!launch.contains("profile") && !has("out/PipeUtilization.csv")));
    CHECK(davsim({"diff", "out", "out", "--fail-above", "1"}).status == 2);

    std::map<std::string, json> last = last_events();
    REQUIRE(last.contains("MTE2 later events are left out"));
    CHECK_THAT(last["MTE3 deadlock"]["code"], EndsWith(kWait));
    CHECK(last["MTE3 WAIT_FLAG"]["passed"] == false);
    CHECK(last["MTE2 SET_FLAG"]["taken"] == false);
    CHECK_THAT(last["MTE2 SET_FLAG"]["detail"], EndsWith("FLAGID:1"));
    CHECK(last["MTE2 SET_FLAG"]["start_cycle"] == last["SCALAR WAIT_PIPE"]["start_cycle"]);
    CHECK(last["SCALAR WAIT_PIPE"]["passed"] == false);
    CHECK_THAT(last["SCALAR WAIT_PIPE"]["code"], EndsWith(kBarrier));
    CHECK_THAT(levels_of("MTE3_waiting"), Contains("x") && EndsWith("0101"));
    CHECK(levels_of("MTE3_finding") == "01");
    CHECK(levels_of("MTE2_finding") == "0");
}

TEST_CASE_METHOD(Timelines, "a fault is marked at its line, and each wait before it names its set") {
    REQUIRE(run_kernel("relay", kPastTheEnd).status == 3);
    std::map<std::string, json> last = last_events();
    CHECK_THAT(last["MTE3 out-of-bounds"]["code"], EndsWith(kStore));
    json& wait = last["MTE3 WAIT_FLAG"];
    CHECK_THAT(wait["set_code"], EndsWith(kSet));
    CHECK((wait["set_core"] == "core1.veccore1" && wait["set_pipe"] == "MTE2"));
    CHECK(wait["set_cycle"] == last["MTE2 SET_FLAG"]["start_cycle"]);
}

TEST_CASE_METHOD(Timelines, "a race is marked on both its instructions, unless it is suppressed") {
    REQUIRE(run_kernel("relay", kNoFlag).status == 3);
    std::map<std::string, json> last = last_events();
    CHECK_THAT(last["MTE2 race"]["code"], EndsWith(kLoad));
    CHECK_THAT(last["MTE3 race"]["code"], EndsWith(kStore));
    for (const char* key : {"start_cycle", "cycles"}) {
        CHECK(last["MTE2 race"][key] == last["MTE2 MOV_OUT_TO_UB"][key]);
        CHECK(last["MTE3 race"][key] == last["MTE3 MOV_UB_TO_OUT"][key]);
    }
    CHECK_THAT(levels_of("MTE3_busy"), EndsWith("x1x"));
    CHECK(levels_of("MTE3_finding") == "010");

    REQUIRE(run_kernel("relay", kNoFlag, {"--suppress", "race:timeline.asc"}).status == 0);
    CHECK(!last_events().contains("MTE2 race"));
}

// Perfetto binds an arrow to the next event in the file, among those of one time.
TEST_CASE_METHOD(Timelines, "the trace is in the order of time, and each arrow comes before the work that it reaches") {
    run("out", 1, 3);
    double now = 0;
    std::map<json, double> heads;  // that have reached nothing yet, by track
    int reached = 0;
    json trace = json::parse(read("out/trace.json"));
    for (json& event : trace["traceEvents"]) {
        CHECK(std::exchange(now, event["ts"].get<double>()) <= event["ts"].get<double>());
        const json track = json::array({event["pid"], event["tid"]});
        if (event["ph"] == "f") heads[track] = now;
        if (event["ph"] != "X" && event["ph"] != "i") continue;
        if (const auto head = heads.extract(track); head && head.mapped() == now) ++reached;
    }
    CHECK(reached == 3 * 3);
}

TEST_CASE_METHOD(Timelines, "a vector function has its own name, or that of the library's call") {
    REQUIRE(run_kernel("functions", 0).status == 0);
    json launch = report("out")["launches"][0];
    Words functions, instructions;
    uint64_t of_functions = 0, of_instructions = 0;
    for (json& function : launch["vector_functions"]) {
        functions.push_back(function["name"]);
        of_functions += function["critical_cycles"].get<uint64_t>();
    }
    for (json& instruction : launch["profile"]["instructions"]) {
        if (instruction.contains("vector_function")) instructions.push_back(instruction["vector_function"]);
        if (instruction["name"] == "VF") of_instructions += instruction["critical_cycles"].get<uint64_t>();
    }
    CHECK(functions == Words{"Duplicate", "Add", "Double"});
    CHECK(instructions == Words{"Duplicate", "Add", "Double", "Count"});
    CHECK((of_functions > 0 && of_functions == of_instructions));
    CHECK(last_events()["VECTOR VF"]["function"] == "Double");
}

TEST_CASE_METHOD(Timelines, "a pipe's latency counts with its work in what bounds a launch") {
    run("out", 1, 20);
    json launch = report("out")["launches"][0];
    json& bound = launch["profile"]["bound"];
    std::map<std::string, double> parts;
    for (json& part : launch["profile"]["critical_path"]) {
        if (part["pipe"] == bound["resource"]) parts[part["cause"]] += part["cycles"].get<double>();
    }
    REQUIRE((parts["work"] > 0 && parts["latency"] > 0));
    CHECK(bound["share"] == Approx((parts["work"] + parts["latency"]) / launch["cycles"].get<double>()));
}

}  // namespace
}  // namespace davsim::test
