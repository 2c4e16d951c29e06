// The cache of compiled cases: what it notices, and how it keeps to its size.
#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <map>

#include "tests/support/command.h"

namespace davsim::test {
namespace {

namespace fs = std::filesystem;

struct Cache : ScratchFolder {
    CommandResult run(const std::string& keys, int expected, const std::string& size = "") const {
        write("c.toml", fmt::format("kernel = 'k.asc'\n{}\n[[arg]]\nexpect = [{}]\n", keys, expected));
        return run_command(
            {"env", "DAVSIM_CACHE=cache", "DAVSIM_CACHE_SIZE=" + size, davsim_command(), "run", "c.toml"}, *this);
    }

    void passes(const std::string& keys, int expected, const std::string& size = "") const {
        const CommandResult result = run(keys, expected, size);
        INFO(result.err);
        REQUIRE(result.status == 0);
    }

    std::map<fs::path, uintmax_t> binaries() const {
        std::map<fs::path, uintmax_t> sizes;
        for (const fs::directory_entry& entry : fs::directory_iterator(path() / "cache")) {
            if (entry.path().extension() == ".so") sizes[entry.path()] = entry.file_size();
        }
        return sizes;
    }
};

TEST_CASE_METHOD(Cache, "a header that newly hides another, or newly exists, is noticed") {
    write("k.asc", R"(#include "ops/step.h"
#if __has_include("extra.h")
#include "extra.h"
#else
#define EXTRA 0
#endif
__global__ __vector__ void k(__gm__ int* y) { y[0] = STEP + EXTRA; })");
    const std::string flags = "flags = ['-O0', '-Inear', '-Ifar']";
    write("far/ops/step.h", "#define STEP 1");
    passes(flags, 1);
    write("unrelated.h", "");
    passes(flags, 1);
    CHECK(binaries().size() == 1);
    write("near/ops/step.h", "#define STEP 2");
    passes(flags, 2);
    write("ops/step.h", "#define STEP 3");
    passes(flags, 3);
    write("far/extra.h", "#define EXTRA 10");
    passes(flags, 13);
}

TEST_CASE_METHOD(Cache, "a second source's header, a library and a response file are noticed") {
    write("k.asc", "__global__ __vector__ void k(__gm__ int* y) { y[0] = BASE; }");
    write("outer.rsp", "@inner.rsp");
    write("inner.rsp", "-DBASE=1");
    write("host.c", "#include \"host.h\"\n");
    write("host.h", "int one;");
    write("far/libextra.a", "!<arch>\n");
    const std::string flags = "flags = ['-O0', '@outer.rsp', 'host.c', '-Lnear', '-Lfar', '-lextra']";
    passes(flags, 1);
    write("inner.rsp", "-DBASE=2");
    passes(flags, 2);

    write("near/libextra.a", "no archive");
    CHECK(run(flags, 2).status == 2);
    fs::remove(path() / "near/libextra.a");
    write("host.h", "no C");
    CHECK(run(flags, 2).status == 2);
    write("host.h", "int one;");
    passes(flags, 2);
    CHECK(binaries().size() == 2);
}

TEST_CASE_METHOD(Cache, "past its size the cache drops what has gone unused longest, and nothing else") {
    write("k.asc", "__global__ __vector__ void k(__gm__ int* y) { y[0] = 1; }");
    const auto stale = [&](char digit) {
        const fs::path file = write("cache/" + std::string(36, digit) + ".so", "");
        fs::resize_file(file, 10 << 20);
        REQUIRE(run_command({"touch", "-a", "-d", fmt::format("200{}-01-01", digit), file}, *this).status == 0);
        return file;
    };
    const fs::path newer = stale('2'), older = stale('1');
    const fs::path foreign = write("cache/notes.txt", "of the user");
    passes("", 1, "15 MB");
    CHECK((!fs::exists(older) && fs::exists(newer)));

    passes("defines.OTHER = 1", 1, "0K");
    CHECK(binaries().size() == 1);
    CHECK(fs::exists(foreign));
    CHECK_THAT(run("", 1, "500").err, Catch::Contains("DAVSIM_CACHE_SIZE is '500'; expected a size with its unit"));
}

TEST_CASE_METHOD(Cache, "a case's preamble goes to the same cache, where preambles take at most half") {
    write("far/k.asc", "#include \"step.h\"\n__global__ __vector__ void k(__gm__ int* y) { y[0] = STEP; }");
    const auto run_with_step = [&](int step) {
        write("far/step.h", fmt::format("#define STEP {}\n", step));
        write("far/c.toml", fmt::format("kernel = 'k.asc'\n[[arg]]\nexpect = [{}]\n", step));
        const std::vector<std::string> words = {
            "env", "DAVSIM_CACHE=cache", "DAVSIM_CACHE_SIZE=40M", "DAVSIM_PRECOMPILE=all", davsim_command(),
            "run", "far/c.toml"};
        CHECK(run_command(words, *this).status == 0);
    };
    const fs::path binary = write("cache/" + std::string(36, '1') + ".so", "");
    const fs::path preamble = write("cache/" + std::string(36, '2') + ".preamble", "");
    fs::resize_file(preamble, 20 << 20);
    run_with_step(1);
    run_with_step(2);
    CHECK((fs::exists(binary) && !fs::exists(preamble) && !fs::exists(path() / "far/cache")));
    CHECK(std::ranges::count(fs::directory_iterator(path() / "cache"), ".preamble",
                             [](const fs::path& file) { return file.extension().string(); }) == 1);
}

}  // namespace
}  // namespace davsim::test
