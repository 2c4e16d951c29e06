// `davsim run CASE.toml`, as a user runs it.
#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "tests/support/command.h"
#include "tools/data/files.h"

namespace davsim::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

data::Tensor counting(double first, uint64_t count = 1024, isa::Type type = isa::Type::F32) {
    data::Tensor tensor{type, {count}, std::vector<std::byte>(data::bytes_of(type, {count}))};
    for (uint64_t at = 0; at < count; ++at) data::set_value(type, tensor.bytes, at, first + static_cast<double>(at));
    return tensor;
}

struct Bench : ScratchFolder {
    Bench() {
        fs::copy_file(CASE_KERNELS, path() / "add.so");
        data::write_tensor(path() / "x.npy", counting(0));
        data::write_tensor(path() / "y.npy", counting(1));
    }

    CommandResult run(const std::string& text, const std::vector<std::string>& options = {}) const {
        // From another folder, since paths are relative to the case.
        std::vector<std::string> command = {"env",
                                            "DAVSIM_CACHE=" + (path() / "cache").string(),
                                            davsim_command(),
                                            "run",
                                            write("c.toml", text),
                                            "--report",
                                            path() / "out"};
        command.insert(command.end(), options.begin(), options.end());
        return run_command(command, "/");
    }

    nlohmann::json report(const fs::path& folder = "out") const {
        return nlohmann::json::parse(read(folder / "report.json"));
    }
};

// With no `top`, the arguments' keys are on lines 5, 7 and 9.
std::string add_one(std::string_view top, std::string_view x = "input = 'x.npy'",
                    std::string_view y = "expect = 'y.npy'", std::string_view n = "1024") {
    return fmt::format("kernel = 'add.so'\nentry = 'add_one'\n{}\n[[arg]]\n{}\n[[arg]]\n{}\n[[arg]]\nvalue = {}\n", top,
                       x, y, n);
}

void require_status(const CommandResult& result, int status, const std::string& words = "") {
    INFO(result.err);
    CHECK(result.status == status);
    CHECK_THAT(result.err, Contains(words));
}

TEST_CASE_METHOD(Bench, "a run says what it skips, and cannot hold a cycle limit without timing") {
    require_status(run(add_one("")), 0);
    CHECK(report()["caveat"].is_null());
    const uint64_t cycles = report()["launches"][0]["cycles"];

    require_status(run(add_one(""), {"--skip", "values"}), 0, "Timing only");
    CHECK(report()["launches"][0]["cycles"] == cycles);
    CHECK(report()["checks"].empty());
    require_status(run(add_one(""), {"--skip", "timing"}), 0, "Values only");
    CHECK_THAT(report()["caveat"], Contains("Values only"));
    require_status(run(add_one("max_cycles = 200000"), {"--skip", "timing"}), 2, "max_cycles");
    require_status(run(add_one(""), {"--skip", "sleep"}), 2, "nothing, mmad, values, timing");
}

TEST_CASE_METHOD(Bench, "a case passes, or fails on its data or its cycles") {
    require_status(run(add_one("blocks = 2\nmax_cycles = 200000")), 0, "passed");
    CHECK(report()["case"]["passed"] == true);
    CHECK(report()["launches"][0]["blocks"] == 2);
    const uint64_t cycles = report()["launches"][0]["cycles"];
    require_status(run(add_one(fmt::format("blocks = 2\nmax_cycles = {}", cycles))), 0);
    require_status(run(add_one(fmt::format("blocks = 2\nmax_cycles = {}", cycles - 1))), 1, "too slow");

    require_status(run(add_one("", "input = 'x.npy'", "expect = 'x.npy'\natol = 1")), 0);
    require_status(run(add_one("", "input = 'x.npy'", "expect = 'y.npy'", "1000")), 1, "y: 24 of 1024");
    CHECK(report()["case"]["passed"] == false);
    CHECK(report()["case"]["arguments"][0]["first"][0]["index"][0] == 1000);
    CHECK(report()["exit_status"] == 1);
}

TEST_CASE_METHOD(Bench, "a share of mismatches tells a rare miss from a common or a wild one") {
    const auto with = [&](uint64_t wrong, double error, const std::string& keys) {
        data::Tensor expected = counting(1);
        for (uint64_t at = 0; at < wrong; ++at) data::set_value(expected.type, expected.bytes, at, at + 1 + error);
        data::write_tensor(path() / "y.npy", expected);
        return run(add_one("", "input = 'x.npy'", "expect = 'y.npy'\n" + keys));
    };
    const std::string rare = "mismatches = { share = 0.001, atol = 1 }";
    require_status(with(1, 1, rare), 0, "y: 1 of 1024 elements differ: a share of 0.000977, and the case allows 0.001");
    CHECK(report()["case"]["arguments"][0]["mismatches"] == 1);
    CHECK(report()["case"]["arguments"][0]["passed"] == true);
    require_status(with(2, 1, rare), 1, "a share of 0.00195");
    require_status(with(1, 2, rare), 1, "too far off for any share: 1");
    require_status(with(512, 1, "mismatches.share = 0.5"), 0);
    require_status(with(1, INFINITY, "mismatches.share = 0.5"), 1, "too far off");
}

TEST_CASE_METHOD(Bench, "expected data that is shorter than the kernel's output does not pass for whole") {
    for (const uint64_t count : {1023, 512}) {
        data::write_tensor(path() / "y.bin", counting(1, count));
        require_status(run(add_one("", "input = 'x.npy'", "expect = 'y.bin'")), 2, "c.toml:7: the kernel writes more");
    }
    require_status(run(add_one("", "input = 'x.npy'", "expect = 'y.bin'\nshape = 512")), 3, "out-of-bounds");
    require_status(run(add_one("", "input = 'x.npy'", "expect = [1, 2]")), 3, "that may be too short");
    require_status(run(add_one("", "input = 'x.npy'", "expect = [1, 2]", "3")), 2, "that may be too short");
    require_status(run(add_one("", "input = 'x.npy'", "expect = []\nshape = 0", "0")), 0, "it compares nothing");
}

TEST_CASE_METHOD(Bench, "a suite says which of its passes warn, go unchecked or compare nothing") {
    write("s/clean.toml", add_one("", "input = [0]", "expect = [1]", "1"));
    write("s/idle.toml", add_one("", "input = [0]", "shape = 1", "1"));
    write("s/off.toml", add_one("checks = 'off'", "input = [0]", "expect = [1]", "1"));
    write("s/padded.toml", add_one("", "input = [0, 1]", "expect = [1]\nshape = 1", "2"));
    fs::rename(path() / "add.so", path() / "s/add.so");
    const auto test = [&](std::vector<std::string> words) {
        words.insert(words.begin(), {davsim_command(), "test"});
        return run_command(words, *this);
    };
    const std::string counts =
        "4 passed, 0 failed; of the passes, 1 with warnings, 1 with checks off, 1 compared nothing\n";
    const CommandResult result = test({"s", "--junit", "r.xml"});
    CHECK(result.status == 0);
    CHECK_THAT(result.out, Contains("pass s/clean.toml (") && Contains("pass s/idle.toml: compares nothing") &&
                               Contains("pass s/off.toml: checks are off") &&
                               Contains("pass s/padded.toml: 1 warning") &&
                               Contains("    davsim: warning: out-of-bounds") && Contains(counts));
    CHECK_THAT(test({"--merge", "r.xml"}).out, Contains(counts));
    const CommandResult strict = test({"s", "--warnings-as-errors"});
    CHECK(strict.status == 1);
    CHECK_THAT(strict.out, Contains("FAIL s/padded.toml") && Contains("3 passed, 1 failed"));
}

// A sanitizer reserves more addresses than any limit allows.
#ifndef DAVSIM_SANITIZER_RUNTIME
TEST_CASE_METHOD(Bench, "a case whose data does not fit in memory says what to do") {
    write("c.toml", add_one("", "fill = 0\nshape = 1e9"));
    const CommandResult result =
        run_command({"sh", "-c", "ulimit -v 1000000; exec \"$0\" run c.toml", davsim_command()}, *this);
    require_status(result, 2, "out of memory; give davsim more memory");
}
#endif

TEST_CASE_METHOD(Bench, "buffers with no input are unwritten") {
    require_status(run(add_one("", "input = 'x.npy'", "expect = [0, 0]\natol = 1", "0")), 1, "2 of 2");
    require_status(run(add_one("", "input = 'x.npy'", "expect = [0, 0]\nfill = 0", "0")), 0);
    require_status(run(add_one("", "workspace = 16", "workspace = 16", "4")), 3, "uninitialized");
    require_status(run(add_one("", "workspace = 16\nfill = 0", "expect = [1, 1, 1, 1]", "4")), 0);
    require_status(run(add_one("checks = 'off'", "workspace = 16", "workspace = 16", "4")), 0);
    require_status(run(add_one("checks = 'off'", "workspace = 16", "workspace = 16", "4"), {"--checks", "all"}), 3);
    require_status(run(add_one("suppress = 'uninitialized:kernels.asc'", "workspace = 16", "workspace = 16", "4")), 0);
}

TEST_CASE_METHOD(Bench, "arguments may be raw, in place, or structs") {
    data::write_tensor(path() / "x.bin", counting(5, 4, isa::Type::S32));
    require_status(run("kernel = 'add.so'\nentry = 'twice'\n[[arg]]\ninput = 'x.bin'\ndtype = 'int32'\nshape = [2, 2]\n"
                       "expect = [10, 12, 14, 16]"),
                   0);
    require_status(run(R"(kernel = "add.so"
entry = "unpack"
[[arg]]
expect = [-128, 15, 10, 8, -21, 114]
[[arg]]
value.on = true
value.sides = [{ sign = 1, size = 2 }, { sign = -128, size = "0xffffffffffffffff" }]
value.scale = 2.5
value.extra = { input = [7, 8] }
[[arg]]
value = { size = 7, sign = -3 }
[[arg]]
fields = [{ uint8 = 4 }, { uint32 = [0, 10] }, { float32 = 100.0 }]
)"),
                   0);
}

TEST_CASE_METHOD(Bench, "a case or a run chooses its start, and the report says which it had") {
    const auto cycles_from = [&](const char* start, const char* top, const std::vector<std::string>& options = {}) {
        require_status(run(add_one(top), options), 0);
        CHECK(report()["launches"][0]["start"] == start);
        return report()["launches"][0]["cycles"].get<uint64_t>();
    };
    const uint64_t cold = cycles_from("cold", "");
    CHECK(report()["launches"][0]["doubts"][0]["kind"] == "scalar-code");
    cycles_from("warm", "start = 'warm'");
    CHECK(cycles_from("cold", "start = 'warm'", {"--start", "cold"}) == cold);
    CHECK(cycles_from("first", "", {"--start", "first", "--set", "launch.first_cycles=1000"}) == cold + 1000);
    require_status(run(add_one("start = 'hot'")), 2, "c.toml:3: 'run.start' must be");
}

TEST_CASE_METHOD(Bench, "one binary gives the same bytes and different cycles on two configs") {
    write("slow.toml", "scalar.ops_per_cycle = 0.25");
    const std::string text = add_one("matrix.config = ['ascend950pr', 'slow.toml']", "random.seed = 3\nshape = 1024",
                                     "shape = 1024\nsave = 'saved/${variant}.bin'");
    const fs::path log = write("run.log", "of an earlier run\n");
    require_status(run(text, {"--log", "off", "--log-file", log}), 0, "2 of 2 variants passed");
    CHECK(fs::is_empty(log));
    CHECK(read("saved/1.bin").size() == 4096);
    CHECK(read("saved/1.bin") != std::string(4096, '\xFF'));
    CHECK(read("saved/1.bin") == read("saved/2.bin"));
    const uint64_t fast = report("out/1")["launches"][0]["cycles"];
    CHECK(report("out/2")["launches"][0]["cycles"] > fast);

    require_status(run(text, {"--variant", "2", "--config", "ascend950pr"}), 0);
    CHECK(report()["launches"][0]["cycles"] == fast);
    CHECK(report()["case"]["variant"] == 2);
    require_status(run(text, {"--variant", "3"}), 2, "1 to 2");
}

TEST_CASE_METHOD(Bench, "a launch that does not complete saves nothing") {
    write("old.bin", "old");
    require_status(run("kernel = 'add.so'\nentry = 'crash'\n[[arg]]\nshape = 4\nsave = 'old.bin'\n[[arg]]\nvalue = 8"),
                   139, "kernel crash");
    require_status(run(add_one("", "input = 'x.npy'", "shape = 1\nsave = 'old.bin'")), 3, "out-of-bounds");
    CHECK(read("old.bin") == "old");
}

TEST_CASE_METHOD(Bench, "what does not fit the kernel is refused before anything runs") {
    write("short.bin", "123456");
    write("empty.bin", "");
    data::write_tensor(path() / "half.npy", counting(0, 4, isa::Type::F16));
    const auto [text, message] = GENERATE(table<std::string, std::string>({
        {"kernel = 'add.so'", ":1: 'entry' must choose"},
        {"kernel = 'add.so'\nentry = 'twice'", "has 0 [[arg]], and the kernel takes 1"},
        {add_one("set.gm.byte = 1"), "c.toml:3: unknown key 'gm.byte'"},
        {add_one("set.gm.bytes = -1"), "c.toml:3: 'gm.bytes' must be a whole number"},
        {add_one("config = 'gone'"), "c.toml:3: "},
        {add_one("set.gm.bytes = 5000"), ":6: the buffer has 4096 bytes, and the config's GM has only 904 left"},
        {add_one("", "fill = 0\nshape = [1e6, 1e6]"), ":4: the buffer has 4000000000000 bytes"},
        {add_one("", "input = 'short.bin'\nshape = 4"), "c.toml:5: "},
        {add_one("", "input = 'half.npy'"), ":5: 'half.npy' holds"},
        {add_one("", "input = [1]", "expect = 'empty.bin'"), ":7: 'expect' is empty"},
        {add_one("", "input = [1]", "expect = []"), ":7: 'expect' is empty"},
        {add_one("", "input = [1e39]"), ":5: 'input' must be a float32"},
        {add_one("", "input = [1, 2]\nshape = 3"), ":5: 'input' has 2 numbers"},
        {add_one("", "name = 'y'\ninput = [1]"), ":5: argument 1 of the kernel is 'x', not 'y'"},
        {add_one("", "input = [1]", "shape = 1\nsave = 'x.npy/y.npy'"), ":8: cannot save"},
        {add_one("matrix.n = [0, -1]", "input = [1]", "shape = 1", "'${n}'"),
         "'n' must be a whole number from 0 to 4294967295"},
    }));
    require_status(run(text), 2, message);
    CHECK_FALSE(fs::exists(path() / "out"));
}

TEST_CASE_METHOD(Bench, "a bad option is not blamed on the case") {
    const std::string text = add_one("config = 'ascend950pr'\nset.gm.bytes = 65536");
    require_status(run(text, {"--set", "gm.bytes=-1"}), 2, "davsim: --set gm.bytes=-1: 'gm.bytes' must be");
    require_status(run(text, {"--config", "gone"}), 2, "davsim: 'gone' is neither");
}

TEST_CASE_METHOD(Bench, "a source in a case from Windows is compiled once, until it changes") {
    write("内 核/k.asc", "#include <step.h>\n__global__ __vector__ void k(__gm__ int* y) { y[0] = BASE + kStep; }\n");
    write("头 #$/step.h", "constexpr int kStep = 1;");
    write("内 核/base.toml", "scalar.ops_per_cycle = 0.5");
    write("chip.toml",
          "\xEF\xBB\xBF"
          "extends = '内 核\\base.toml'\r\n");
    const auto text = [](int base, int sum) {
        return fmt::format(
            "\xEF\xBB\xBFkernel = '内 核\\k.asc'\r\nflags = ['-I.\\头 #$']\r\ndefines.BASE = {}\r\n"
            "config = '.\\chip.toml'\r\n[[arg]]\r\nexpect = [{}]\r\n",
            base, sum);
    };
    const auto binaries = [&] {
        std::map<fs::path, fs::file_time_type> times;
        for (const fs::directory_entry& entry : fs::directory_iterator(path() / "cache")) {
            if (entry.path().extension() == ".so") times[entry.path()] = entry.last_write_time();
        }
        return times;
    };
    require_status(run(text(10, 11)), 0);
    const auto first = binaries();
    require_status(run(text(10, 11)), 0);
    CHECK(first.size() == 1);
    CHECK((binaries() == first));
    write("头 #$/step.h", "constexpr int kStep = 2;");
    require_status(run(text(10, 12)), 0);
    require_status(run(text(20, 22)), 0);
    write("头 #$/step.h", "broken");
    require_status(run(text(20, 22)), 2, "does not compile");
}

}  // namespace
}  // namespace davsim::test
