// Kernel binaries from `davsim cc`: what they list, and how programs load them.
#include <acl/acl.h>
#include <dlfcn.h>

#include <catch2/catch.hpp>
#include <csignal>

#include "tests/support/command.h"
#include "tests/tools/binary/parameters.h"
#include "tools/binary/kernel_binary.h"

using namespace davsim::binary;
using namespace davsim::test;
using Catch::Contains;
using davsim::isa::Type;

namespace {

void compile(std::vector<std::string> arguments, const ScratchFolder& folder) {
    arguments.insert(arguments.begin(), {davsim_command(), "cc"});
    const CommandResult result = run_command(arguments, folder);
    INFO(result.err);
    REQUIRE(result.status == 0);
}

// Built once, for all tests.
const std::string& library() {
    static const ScratchFolder folder;
    static const std::string path = [] {
        compile({"-shared", "-O2", std::string(SOURCE_FOLDER) + "/parameters.asc", "-o", "我的 kernels.so"}, folder);
        return folder.path() / "我的 kernels.so";
    }();
    return path;
}

KernelInfo kernel_named(const std::string& name) {
    const std::vector<KernelInfo> kernels = read_kernel_binary(library()).kernels;
    const auto found = std::ranges::find(kernels, name, &KernelInfo::name);
    REQUIRE(found != kernels.end());
    return *found;
}

// The first argument is the output.
std::vector<float> launch(const std::string& file, const KernelInfo& kernel, size_t count, int64_t blocks,
                          const auto&... rest) {
    void* handle = dlopen(file.c_str(), RTLD_NOW);
    REQUIRE(handle != nullptr);
    const auto launcher = reinterpret_cast<Launcher>(dlsym(handle, kernel.launcher.c_str()));
    REQUIRE(launcher != nullptr);
    std::vector<float> values(count);
    const size_t bytes = count * sizeof(float);
    void* out = nullptr;
    aclrtSetDevice(0);
    aclrtMalloc(&out, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
    const void* const arguments[] = {static_cast<const void*>(&out), &rest...};
    launcher(blocks, nullptr, arguments);
    aclrtSynchronizeDevice();
    aclrtMemcpy(values.data(), bytes, out, bytes, ACL_MEMCPY_DEVICE_TO_HOST);
    aclrtFree(out);
    dlclose(handle);
    return values;
}

}  // namespace

TEST_CASE("a launcher passes every kind of parameter") {
    const uint16_t half_of_1_5 = 0x3E00, bfloat_of_3 = 0x4040;
    CHECK(launch(library(), kernel_named("numbers"), 8, 1, true, int8_t{-7}, half_of_1_5, Step::Back, 0.25F,
                 bfloat_of_3, uint64_t{9} << 40, -11) == std::vector<float>{1, -7, 1.5, -2, 0.25, 3, 9, -11});
    CHECK(launch(library(), kernel_named("structs"), 10, 1, Empty{}, Odd{0, 0, 1}, Split{2, 3}, Floats{4, 0, 5},
                 Hollow{{}, 6}, Tiling{{7}, {}, {0, 0, 0, 8}}, 4, 5,
                 Split{0, 10}) == std::vector<float>{1, 2, 3, 4, 5, 6, 7, 8, 9, 10});
    CHECK(launch(library(), kernel_named("nice"), 1, 1) == std::vector<float>{5});
}

TEST_CASE("the manifest has the types and layouts of the source") {
    const KernelInfo numbers = kernel_named("numbers");
    std::vector<Type> types;
    std::ranges::transform(numbers.parameters, std::back_inserter(types), &Parameter::number);
    CHECK(types == std::vector{Type::F32, Type::None, Type::S8, Type::F16, Type::S16, Type::F32, Type::BF16, Type::U64,
                               Type::S32});
    CHECK(numbers.parameters[1].kind == Parameter::Kind::Bool);

    const KernelInfo pointers = kernel_named("pointers");
    CHECK(pointers.parameters.at(1).number == Type::E2M1);
    const Parameter& tiling = pointers.parameters[0].members.at(0);
    CHECK(tiling.bytes == sizeof(Tiling));
    REQUIRE(tiling.members.size() == 3);
    CHECK(tiling.members[0].name == "rows");
    CHECK(tiling.members[1].members.at(2).offset == 2);
    CHECK(tiling.members[2].offset == 8);
    CHECK(tiling.members[2].members.at(0).number == Type::S64);
}

TEST_CASE("davsim info lists kernels, cores and arguments") {
    const ScratchFolder folder;
    const auto info = [&](const std::string& argument) {
        return run_command({davsim_command(), "info", argument}, folder);
    };
    CHECK_THAT(info(library()).out,
               Contains("4 kernels, format version 1") &&
                   Contains("numbers(__gm__ float* out, bool flag, int8_t small, half narrow") &&
                   Contains("pointers(const __gm__ Tiling*, __gm__ float4_e2m1x2_t*, __gm__ void*)\n"
                            "  each block: 1 cube core and 2 vector cores\n") &&
                   Contains("Split last)\n  each block: 1 cube core\n") &&
                   Contains("  const __gm__ Tiling*: Tiling of 40 bytes\n") &&
                   Contains("int64_t[4] strides, at byte 8"));
    const CommandResult json = run_command({davsim_command(), "info", "--json", library()}, folder);
    folder.write("info.json", json.out);
    CHECK_THAT(run_command({"python3", "-m", "json.tool", "info.json"}, folder).out,
               Contains(R"("launcher": "davsim_launcher_numbers")"));
    CHECK_THAT(info("--help").out, Contains("Examples:"));
    CHECK(info("--json").status == 2);
    CHECK(info("absent.so").status == 2);
}

TEST_CASE("the records of several objects join, and survive hiding, collecting and stripping") {
    const ScratchFolder folder;
    folder.write("k.asc", R"(
        template <typename T> __global__ void shared(__gm__ T* out) { *out = 3; }
        template __global__ void shared<float>(__gm__ float*);
        static __global__ void own(__gm__ float* out) { *out = VALUE; })");
    for (const std::string value : {"1", "2"})
        compile({"-c", "-fPIC", "-fvisibility=hidden", "-ffunction-sections", "-fdata-sections", "-DVALUE=" + value,
                 "k.asc", "-o", value + ".o"},
                folder);
    compile({"-shared", "-Wl,--gc-sections", "1.o", "2.o", "-o", "k.so"}, folder);
    REQUIRE(run_command({"strip", "k.so"}, folder).status == 0);

    std::vector<std::pair<std::string, float>> results;
    for (const KernelInfo& kernel : read_kernel_binary(folder.path() / "k.so").kernels)
        results.emplace_back(kernel.name, launch(folder.path() / "k.so", kernel, 1, 1).front());
    std::ranges::sort(results);
    CHECK(results == decltype(results){{"own", 1}, {"own", 2}, {"shared<float>", 3}});
}

TEST_CASE("a program links to a kernel binary") {
    const ScratchFolder folder;
    folder.write("main.cpp", R"(
        #include <acl/acl.h>
        extern "C" void call_numbers(void* stream, float* out, int value);
        int main() {
            float *out, values[8];
            aclrtSetDevice(0);
            aclrtMalloc((void**)&out, 32, ACL_MEM_MALLOC_HUGE_FIRST);
            call_numbers(nullptr, out, 42);
            aclrtSynchronizeDevice();
            aclrtMemcpy(values, 32, out, 32, ACL_MEMCPY_DEVICE_TO_HOST);
            return values[7];
        })");
    compile({"-xc++", "main.cpp", library(), "-o", "main"}, folder);
    CHECK(run_command({"./main"}, folder).status == 42);
}

TEST_CASE("Python loads a kernel binary with ctypes, under another installation than the one that built it") {
    const ScratchFolder folder;
    const std::filesystem::path built = std::filesystem::path(RUNTIME_LIBRARY).parent_path().parent_path();
    const std::filesystem::path runtime = folder.path() / "lib/libdavsim.so";
    create_directory(runtime.parent_path());
    copy_file(RUNTIME_LIBRARY, runtime);
    create_directory_symlink(built / "share", folder.path() / "share");
    folder.write("load.py", R"(
import sys
from ctypes import CDLL, byref, c_float, c_size_t, c_void_p
acl, kernels = CDLL(sys.argv[1]), CDLL(sys.argv[2])
out, values = c_void_p(), (c_float * 8)()
acl.aclrtSetDevice(0)
acl.aclrtMalloc(byref(out), c_size_t(32), 0)
kernels.call_numbers(None, out if sys.argv[3] == "good" else None, 42)
acl.aclrtSynchronizeDevice()
acl.aclrtMemcpy(values, c_size_t(32), out, c_size_t(32), 2)
print(values[7])
)");
    const CommandResult good = run_command({"python3", "load.py", runtime, library(), "good"}, folder);
    CHECK(good.out == "42.0\n");
    CHECK(good.status == 0);
    const CommandResult bad = run_command({"python3", "load.py", runtime, library(), "bad"}, folder);
    CHECK_THAT(bad.err, Contains("numbers"));
    CHECK(bad.status == 3);
}

TEST_CASE("a kernel that crashes is named, and the program's own handler still runs") {
    const ScratchFolder folder;
    compile({SOURCE_FOLDER "/crashes.asc", "-o", "main"}, folder);
    const auto crash = [&](const std::string& how, const std::string& handler) {
        return run_command({"./main", how, handler}, folder);
    };
    for (const auto& [how, message] :
         {std::pair{"stack", "crashes.asc:15: kernel wild_call crashed: it overflowed its stack"},
          {"call", "kernel wild_call crashed: it made an invalid memory access"}}) {
        for (const auto& [handler, status] : {std::pair{"default", 128 + SIGSEGV}, {"own", 77}}) {
            const CommandResult result = crash(how, handler);
            CHECK_THAT(result.err, Contains(message));
            CHECK(result.status == status);
        }
    }
    const CommandResult after_launch = crash("host", "own");
    CHECK_THAT(after_launch.err, !Contains("crashed"));
    CHECK(after_launch.status == 77);
}
