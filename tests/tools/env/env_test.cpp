// Builds as projects written for the vendor's toolkit do, in a shell that `davsim env` has set up.
#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "tests/support/command.h"

using Catch::Contains;
using davsim::test::CommandResult;
using davsim::test::davsim_command;
using davsim::test::ScratchFolder;
using nlohmann::json;

namespace {

// In `script`, $0 is davsim.
CommandResult shell(const ScratchFolder& folder, const std::string& script, std::vector<std::string> options = {}) {
    options.insert(options.begin(), {"sh", "-ec", "eval \"$(\"$0\" env \"$@\")\"\n" + script, davsim_command()});
    return run_command(options, folder);
}

CommandResult succeed(const ScratchFolder& folder, const std::string& script, std::vector<std::string> options = {}) {
    CommandResult result = shell(folder, script, std::move(options));
    INFO(result.out << result.err);
    REQUIRE(result.status == 0);
    return result;
}

constexpr const char* kLaunchingMain = R"(
#include <acl/acl.h>
__global__ __vector__ void idle() {}
int main() { aclrtSetDevice(0); idle<<<1, nullptr, nullptr>>>(); }
)";

}  // namespace

TEST_CASE("a project in the language ASC builds, follows its headers, and times its kernels") {
    const std::string generator = GENERATE("Ninja", "Unix Makefiles");
    const ScratchFolder folder;
    std::filesystem::copy(ASC_PROJECT, folder.path() / "my project");
    succeed(folder, "cmake -S 'my project' -B b -DCMAKE_ASC_ARCHITECTURES=dav-3510 -G '" + generator + "'");
    succeed(folder, "cmake --build b");

    const std::string out = succeed(folder, "\"$0\" run --set chip.clusters=3 --report r b/demo").out;
    CHECK_THAT(out, Catch::StartsWith("106 "));
    const json launches = json::parse(folder.read("r/report.json")).at("launches");
    const double time_us = launches.at(1).at("time_us").get<double>() + launches.at(2).at("time_us").get<double>();
    CHECK(std::stod(out.substr(4)) * 1000 == Approx(time_us));
    CHECK(launches.at(0).at("libraries").empty());

    folder.write("my project/value.h", "inline constexpr int kValue = 200;\n");
    succeed(folder, "cmake --build b");
    CHECK_THAT(succeed(folder, "b/demo").out, Catch::StartsWith("264 "));
}

TEST_CASE("bisheng serves as CMake's C and C++ compiler, with the toolkit's folders and libraries") {
    const ScratchFolder folder;
    folder.write("CMakeLists.txt", R"(
        cmake_minimum_required(VERSION 3.16)
        project(mixed C CXX)
        add_library(kernel SHARED kernel.cpp)
        target_compile_options(kernel PRIVATE -xcce --cce-aicore-arch=dav-c310-vec "SHELL:-mllvm -cce-aicore-addr-transform")
        target_link_options(kernel PRIVATE --cce-fatobj-link)
        add_executable(demo main.c plain.cpp)
        set_target_properties(demo PROPERTIES CXX_STANDARD 11)
        target_include_directories(demo PRIVATE $ENV{ASCEND_HOME_PATH}/include)
        target_link_directories(demo PRIVATE $ENV{ASCEND_HOME_PATH}/tools/simulator/Ascend950PR_9599/lib)
        target_link_libraries(demo PRIVATE kernel runtime_camodel ascendcl tiling_api platform c_sec nnopbase))");
    folder.write("kernel.cpp", R"(
        static_assert(uint8_t{inc} == 0 && uint8_t{addr_cal_mode_t::dec} == 1);
        __global__ void idle() {}
        extern "C" void launch() { idle<<<1, nullptr, nullptr>>>(); })");
    // Each of these has a name that the other language, or a kernel source, keeps for itself.
    folder.write("plain.cpp", "int half = 0;");
    folder.write("main.c", R"(
        #include <acl/acl.h>
        #include <securec.h>
        void launch(void);
        int main(void) { int class = aclrtSetDevice(0); launch(); return class; })");
    succeed(folder, "CC=ccec CXX=bisheng cmake -B b -G Ninja; cmake --build b");
    CHECK_THAT(succeed(folder, "\"$0\" run b/demo").err, Contains("1 launch"));
}

TEST_CASE("setting up twice changes nothing, and the toolkit's script does the same") {
    const ScratchFolder folder;
    const std::string show = "; echo \"$PATH $LD_LIBRARY_PATH $CMAKE_PREFIX_PATH $ASCEND_HOME_PATH\"";
    const std::string once = succeed(folder, "true" + show).out;
    CHECK(succeed(folder, "eval \"$(\"$0\" env)\"" + show).out == once);
    CHECK(succeed(folder,
                  R"(bash -ec 'home=$ASCEND_HOME_PATH; unset ASCEND_HOME_PATH; . "$home/bin/setenv.bash")" + show + "'")
              .out == once);
}

TEST_CASE("a user's own library comes before the bundled one, and reports say which was used") {
    const ScratchFolder folder;
    const std::string name = "it's $(touch x) `a` \\ 库";
    const std::filesystem::path own = std::filesystem::canonical(folder.path()) / name;
    folder.write(name + "/include/pto/pto-inst.hpp", "#define OWN_PTO\n");
    folder.write(name + "/include/basic_api/kernel_tpipe.h", "#include <kernel_base.h>\n");
    folder.write(name + "/impl/basic_api/kernel_base.h", "#define OWN_ASCEND_C\n");
    const auto libraries = [&](const std::string& head, std::vector<std::string> options) {
        folder.write("k.asc", head + kLaunchingMain);
        // Projects name the toolkit's headers, which must not bring the bundled library forward.
        const CommandResult result =
            succeed(folder, R"(bisheng -I "$ASCEND_HOME_PATH/include" k.asc -o k; "$0" run --report r ./k)",
                    std::move(options));
        return std::pair(json::parse(folder.read("r/report.json")).at("launches").at(0).at("libraries"), result.err);
    };

    const auto [both, summary] = libraries(R"(
        #include <pto/pto-inst.hpp>
        #include <kernel_tpipe.h>
        #if !defined(OWN_PTO) || !defined(OWN_ASCEND_C)
        #error bundled
        #endif)",
                                           {"--pto", name, "--ascend-c", name});
    CHECK(both == json{{"PTO", own.string()}, {"Ascend C", own.string()}});
    CHECK_THAT(summary, Contains("built with Ascend C (" + own.string() + ") and PTO (" + own.string() + ")\n"));
    CHECK_FALSE(exists(folder.path() / "x"));

    const auto [one, line] = libraries("#include <kernel_utils.h>", {"--pto", name});
    CHECK(one == json{{"Ascend C", "bundled"}});
    CHECK_THAT(line, Contains("built with Ascend C (bundled)\n"));
}

TEST_CASE("host and device code can call printf beside a library that declares its own") {
    const ScratchFolder folder;
    folder.write("kit/include/basic_api/kernel_tpipe.h", "");
    folder.write("kit/impl/utils/debug/asc_aicore_printf_impl.h", R"(
        namespace __asc_aicore { template <class... Values> void printf(__gm__ const char*, Values&&...); })");
    folder.write("k.asc", R"(
        #include <acl/acl.h>
        #include <cstdio>
        #include <impl/utils/debug/asc_aicore_printf_impl.h>
        __global__ __vector__ void say() { printf("device %d\n", 1); }
        int main() { aclrtSetDevice(0); say<<<1, nullptr, nullptr>>>(); aclrtSynchronizeDevice();
                     printf("%s %.1f %zu\n", "host", 2.5F, sizeof(int)); })");
    CHECK(succeed(folder, "bisheng k.asc -o k; ./k", {"--ascend-c", "kit"}).out ==
          "[AIV Block 0/1] device 1\nhost 2.5 4\n");
}

TEST_CASE("a library that prints through its own runtime's buffer prints at once") {
    const ScratchFolder folder;
    folder.write("kit/include/basic_api/kernel_tpipe.h", "");
    folder.write("kit/impl/utils/debug/asc_aicore_printf_impl.h", R"(
        namespace __asc_aicore {
        enum class DumpType : uint8_t { Text };
        template <class... Values> void scalar_printf_impl(DumpType, __gm__ const char*, __gm__ const char*, Values&&...) {}
        }
        namespace AscendC {
        enum class Hardware : uint8_t { GM };
        template <int count = 1> void Nop() { trap(); }
        }
        namespace __asc_aicore {
        template <AscendC::Hardware, class T, class U> void asc_dump_local_impl(U, uint32_t, uint32_t, const uint32_t*, uint32_t) {}
        })");
    folder.write("k.asc", R"(
        #include <acl/acl.h>
        #include <impl/utils/debug/asc_aicore_printf_impl.h>
        __global__ __vector__ void say(__gm__ int* x) {
            x[0] = 7;
            scalar_printf_impl(DumpType::Text, "%s\n", "[%u] ", get_block_num(), "text");
            AscendC::Nop<3>();
            __VEC_SCOPE__ {
                __ubuf__ const char* format = "inside %d\n";
                printf(format, 1);
                vector_s32 lanes;
                vci(lanes, 4);
                asc_dump<int>(lanes, 6, 2);
            }
            asc_dump_local_impl<AscendC::Hardware::GM, int>(x, 5, 1, nullptr, 0);
        }
        int main() {
            void* x;
            aclrtSetDevice(0);
            aclrtMalloc(&x, 4, ACL_MEM_MALLOC_HUGE_FIRST);
            say<<<1, nullptr, nullptr>>>((int*)x);
        })");
    CHECK_THAT(succeed(folder, "bisheng k.asc -o k; ./k", {"--ascend-c", "kit"}).out,
               Catch::StartsWith("[1] text\ninside 1\nDumpTensor: desc=6") &&
                   Catch::Contains("position=REG, dump_size=2\n[4, 5]\nDumpTensor: desc=5") &&
                   Catch::EndsWith("[7]\n"));
}

TEST_CASE("CMAKE_ASC_ENABLE_SIMT makes a project's kernels SIMT code") {
    const ScratchFolder folder;
    folder.write("CMakeLists.txt", R"(
        cmake_minimum_required(VERSION 3.16)
        set(CMAKE_ASC_ENABLE_SIMT ON)
        find_package(ASC REQUIRED)
        project(threads LANGUAGES ASC)
        add_library(k SHARED k.asc))");
    folder.write("k.asc", "__global__ __launch_bounds__(64) void k(int* x) { x[threadIdx.x] = 0; }");
    CHECK_THAT(succeed(folder, "cmake -B b -G Ninja; cmake --build b; \"$0\" info b/libk.so").out,
               Contains("up to 64 threads"));
}

TEST_CASE("a folder that is no checkout is refused, and nothing is printed for the shell") {
    const CommandResult result = run_command({davsim_command(), "env", "--pto", "."}, ScratchFolder());
    CHECK(result.status == 2);
    CHECK(result.out.empty());
    CHECK_THAT(result.err, Contains("'.' is not the top of a checkout of pto-isa"));
}

TEST_CASE("what davsim lacks gets a message that says so") {
    const auto [source, flags, message] = GENERATE(table<std::string, std::string, std::string>({
        {"", "--npu-arch=dav-2201", "simulates only the Ascend 950"},
        {"", "-lhccl", "no multi-card communication"},
        {"#include <hccl/hccl.h>", "-xc++", "no multi-card communication"},
        {"namespace AscendC { template <int> struct Hccl { void Init() {} }; }\n"
         "__global__ void k() { AscendC::Hccl<0>().Init(); }",
         "", "no multi-card communication"},
    }));
    const ScratchFolder folder;
    folder.write("k.asc", source);
    const CommandResult result = shell(folder, "bisheng " + flags + " k.asc -o k; ./k");
    CHECK(result.status != 0);
    CHECK_THAT(result.err, Contains(message));
}

TEST_CASE("another architecture stops the configuration, with the option to give") {
    const CommandResult result =
        shell(ScratchFolder(), "cmake -S '" ASC_PROJECT "' -B b -G Ninja -DCMAKE_ASC_ARCHITECTURES=dav-2201");
    CHECK(result.status != 0);
    CHECK_THAT(result.err, Contains("-DCMAKE_ASC_ARCHITECTURES=dav-3510"));
}
