// `davsim cc` as users call it: its flags, its errors, and what -O and -g may not change.
#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "tests/support/command.h"

using namespace davsim::test;
using Catch::Contains;

namespace {

CommandResult cc(std::vector<std::string> arguments, const ScratchFolder& folder) {
    arguments.insert(arguments.begin(), {davsim_command(), "cc"});
    return run_command(arguments, folder);
}

void compile(const std::vector<std::string>& arguments, const ScratchFolder& folder) {
    const CommandResult result = cc(arguments, folder);
    REQUIRE(result.err.empty());
    REQUIRE(result.status == 0);
}

constexpr const char* kKernel = R"(
#define AICORE [aicore]
__global__ AICORE void answer(__gm__ int* out) { *out = ANSWER; }
void launch(int* out) { answer<<<1, nullptr, nullptr>>>(out); }
)";

constexpr const char* kHost = R"(
#include <acl/acl.h>
#include <cstdio>
void launch(int* out);
int main() {
    int* out = nullptr;
    int value = 0;
    aclrtSetDevice(0);
    aclrtMalloc((void**)&out, 4, ACL_MEM_MALLOC_HUGE_FIRST);
    launch(out);
    aclrtSynchronizeDevice();
    aclrtMemcpy(&value, 4, out, 4, ACL_MEMCPY_DEVICE_TO_HOST);
    std::printf("%d", value);
}
)";

}  // namespace

TEST_CASE("a kernel library builds with the flags of a PTO project") {
    const ScratchFolder folder;
    folder.write("kernel.cpp", kKernel);
    folder.write("main.cpp", std::string("struct half {};  // no built-in gets in plain C++'s way\n") + kHost);
    compile({"-xcce", "-DREGISTER_BASE", "-DANSWER=42", "-O2", "-std=c++17", "--cce-aicore-arch=dav-c310-vec",
             "-Xhost-start", "-Xhost-end", "-mllvm", "-cce-aicore-stack-size=0x8000", "--cce-pto-enable", "-fPIC", "-c",
             "kernel.cpp", "-o", "kernel.o"},
            folder);
    compile({"--cce-fatobj-link", "-shared", "kernel.o", "-o", "libkernel.so"}, folder);
    compile(
        {"-xc++", "main.cpp", "-L.", "-lkernel", "-lascendcl", "-lruntime_camodel", "-Wl,-rpath,$ORIGIN", "-o", "main"},
        folder);
    CHECK(run_command({"./main"}, folder).out == "42");
}

TEST_CASE("a source saved on Windows, in a folder with an odd name, builds like a clean one") {
    const ScratchFolder folder;
    std::string text = "\xEF\xBB\xBF";
    for (const char c : std::string("#define ANSWER \\\n  7\n") + kKernel + kHost)
        text += c == '\n' ? "\r\n" : std::string(1, c);
    folder.write("我的 kernels/a b.asc", text);
    compile({"--npu-arch=dav-3510", "我的 kernels/a b.asc", "-o", "main"}, folder);
    CHECK(run_command({"./main"}, folder).out == "7");
}

TEST_CASE("the user's headers win over the bundled ones") {
    const ScratchFolder folder;
    folder.write("mine/pto/pto-inst.hpp", "#define ANSWER 5\n");
    folder.write("k.asc", std::string("#include <pto/pto-inst.hpp>\n") + kKernel + kHost);
    compile({"-Imine", "k.asc", "-o", "main"}, folder);
    CHECK(run_command({"./main"}, folder).out == "5");
}

TEST_CASE("a source whose mixed kernels have one vector core is told so by a macro") {
    const auto [kernels, ratio] = GENERATE(table<std::string, std::string>({
        {"__global__ __mix__(1, 1) void a() {}", "1"},
        {"__global__ void a() { KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_1); }", "1"},
        {"__global__ __mix__(1, 1) void a() {}\n__global__ __mix__(1, 2) void b() {}", "0"},
    }));
    const ScratchFolder folder;
    folder.write("k.asc", kernels +
                              "\n#if __MIX_CORE_AIC_RATION__ == 1\n#define ANSWER 1\n#else\n#define ANSWER 0\n#endif" +
                              kKernel + kHost);
    compile({"k.asc", "-o", "main"}, folder);
    CHECK(run_command({"./main"}, folder).out == ratio);
}

TEST_CASE("errors point at the user's own lines") {
    const auto [source, message] = GENERATE(table<std::string, std::string>({
        {"\n[aicore] void f() { missing(); }", "k.asc:2:21: error: use of undeclared identifier 'missing'"},
        {"__global__ void k(int);\nvoid f() {\n k<<<1,\n 0, 0>>>(\n nothing); }", "k.asc:5:2: error"},
        {"void f(vector_f32 a, vector_f16 b, vector_bool p) {\n vadd(a, a, b, p); }",
         "k.asc:2:2: error: no matching function"},
        {"#include <cmath>\n__global__ void k(__gm__ float* x) {\n *x = std::exp(*x); }",
         "k.asc:3: note: called from here"},
        {"void host();\n__global__ void k() {\n host(); }", "k.asc:3: error: device code calls 'host()'"},
        {"\n__global__ int k() { return 1; }", "k.asc:2: error: a __global__ function must return void"},
        {"\n__global__ void k(int& x) {}", "k.asc:2:24: error: a kernel's parameter cannot be a reference"},
        {"\n__global__ void k(int, ...) {}", "k.asc:2:17: error: a __global__ function can be neither variadic"},
    }));
    const ScratchFolder folder;
    folder.write("k.asc", source);
    const CommandResult result = cc({"-c", "k.asc", "-o", "k.o"}, folder);
    CHECK(result.status == 2);
    CHECK_THAT(result.err, Contains(message));
    CHECK_FALSE(std::filesystem::exists(folder.path() / "k.o"));
}

TEST_CASE("wrong usage names its cause") {
    const auto [flag, message] = GENERATE(table<std::string, std::string>({
        {"absent.asc", "no such file or directory: 'absent.asc'"},
        {"--npu-arch=dav-2201", "only the Ascend 950"},
        {"--cce-pto-auto-enable", "auto mode"},
        {"--cce-no-such-flag", "--cce-no-such-flag"},
        {"-o", "-o needs a value"},
    }));
    const ScratchFolder folder;
    folder.write("k.asc", "");
    const CommandResult result = cc({"-c", "k.asc", flag}, folder);
    CHECK(result.status == 2);
    CHECK_THAT(result.err, Contains(message));
}

TEST_CASE("no output replaces a source") {
    const auto flags = GENERATE(values<std::vector<std::string>>({
        {"k.asc", "-o", "k.asc"},
        {"-c", "k.asc", "-o./k.asc"},
        {"-E", "k.asc", "-o", "link"},
        {"-shared", "k.asc", "-o", "twin"},
        {"-c", "k.asc", "-MD", "-MF", "k.asc"},
        {"-c", "k.asc", "-o", "k.h"},
        {"-o", "k.asc", "main.cpp"},
    }));
    CAPTURE(flags);
    const ScratchFolder folder;
    folder.write("k.asc", "#include \"k.h\"\n");
    folder.write("k.h", "int one();\n");
    folder.write("main.cpp", "int main() {}\n");
    std::filesystem::create_symlink("k.asc", folder.path() / "link");
    std::filesystem::create_hard_link(folder.path() / "k.asc", folder.path() / "twin");
    const CommandResult result = cc(flags, folder);
    CHECK(result.status == 2);
    CHECK_THAT(result.err, Contains("give it another name"));
    CHECK(folder.read("k.asc") + folder.read("k.h") == "#include \"k.h\"\nint one();\n");
}

TEST_CASE("bytes, cycles and lines are the same at every -O, with and without -g") {
    const ScratchFolder folder;
    const auto outcome = [&](std::vector<std::string> flags) {
        flags.insert(flags.end(), {STEADY_SOURCE, "-o", "main"});
        compile(flags, folder);
        const CommandResult run = run_command({davsim_command(), "run", "--report", ".", "./main"}, folder);
        REQUIRE(run.status == 3);
        return std::pair(run.out, nlohmann::json::parse(folder.read("report.json")));
    };
    const auto [bytes, report] = outcome({"-O0"});
    REQUIRE(bytes.size() == 4 * 1000);
    REQUIRE(report["launches"][0]["vector_functions"][0]["frames"].size() >= 2);
    REQUIRE(report["findings"][0]["sites"][0]["frames"].size() >= 2);

    for (const std::vector<std::string>& flags : {std::vector<std::string>{"-O2"}, {"-O0", "-g"}, {"-O2", "-g"}}) {
        CAPTURE(flags);
        const auto [other_bytes, other_report] = outcome(flags);
        CHECK(other_bytes == bytes);
        CHECK(other_report == report);
    }
}

TEST_CASE("a scalar division by a variable counts as twenty operations") {
    const ScratchFolder folder;
    folder.write("host.cpp", kHost);
    folder.write("k.asc", R"(
__global__ __vector__ void answer(__gm__ int* out, int a, int b) { *out = a OPERATOR b; }
void launch(int* out) { answer<<<1, nullptr, nullptr>>>(out, 42, 6); }
)");
    const auto cycles = [&](const std::string& symbol) {
        compile({"-DOPERATOR=" + symbol, "k.asc", "host.cpp", "-o", "main"}, folder);
        run_command({davsim_command(), "run", "--set", "scalar.ops_per_cycle=1", "--report", ".", "./main"}, folder);
        return nlohmann::json::parse(folder.read("report.json"))["launches"][0]["cycles"].get<int>();
    };
    CHECK(cycles("/") - cycles("*") == 19);
}

TEST_CASE("a frame that is large only on the host either runs or is refused") {
    const ScratchFolder folder;
    folder.write("host.cpp", kHost);
    // Without optimisation, variables that are never alive together still have a place each.
    folder.write("k.asc", R"(
template <int kLeft>
__aicore__ int count(int at) {
    int found = 0;
    {
        volatile char bytes[30000];
        bytes[at] = 1;
        found = bytes[at];
    }
    if constexpr (kLeft > 1) found += count<kLeft / 2>(at) + count<kLeft / 2>(at);
    return found;
}
__global__ __vector__ void answer(__gm__ int* out, int at) { *out = count<LEAVES>(at); }
void launch(int* out) { answer<<<1, nullptr, nullptr>>>(out, 7); }
)");
    compile({"-O0", "-DLEAVES=64", "k.asc", "host.cpp", "-o", "main"}, folder);
    const CommandResult run = run_command({"./main"}, folder);
    CHECK_THAT(run.out, Contains("127"));
    CHECK(run.status == 0);

    const CommandResult refused = cc({"-O0", "-w", "-DLEAVES=128", "-c", "k.asc", "-o", "k.o"}, folder);
    CHECK_THAT(refused.err, Contains("exceeds limit") && Contains("answer") && Contains("compile it with -O2"));
    CHECK(refused.status != 0);
    CHECK_FALSE(std::filesystem::exists(folder.path() / "k.o"));
    compile({"-O2", "-DLEAVES=128", "-c", "k.asc"}, folder);
}
