// The parts of the language that need flags, several files or a pass for the host, and those that are refused.
#include <catch2/catch.hpp>

#include "tests/support/command.h"

using namespace davsim::test;
using Catch::Contains;

namespace {

CommandResult davsim_with(std::vector<std::string> arguments, const ScratchFolder& folder) {
    arguments.insert(arguments.begin(), davsim_command());
    return run_command(arguments, folder);
}

void build(std::vector<std::string> arguments, const ScratchFolder& folder) {
    arguments.insert(arguments.begin(), "cc");
    const CommandResult result = davsim_with(arguments, folder);
    INFO(result.err);
    REQUIRE(result.status == 0);
    REQUIRE(result.err.empty());
}

constexpr const char* kTwins = R"(
#include <cstdio>
#include "acl/acl.h"

inline int twin(int n) { return n + 1; }
__aicore__ inline int twin(int n) { return n + 2; }

template <typename T>
__aicore__ T generic_twin(T n) {
    return n + 4;
}
template <typename T>
T generic_twin(T n) {
    return n + 3;
}

struct Member {
    static int twin() { return 5; }
    __aicore__ static int twin();
};
__aicore__ int Member::twin() { return 6; }

// Another file has the host's.
int distant_twin();
__aicore__ int distant_twin() { return 8; }

namespace library {
__aicore__ inline int ambiguous() { return 10; }
}  // namespace library
using namespace library;
inline int ambiguous() { return 9; }

#define CALLS twin(0), generic_twin(0), Member::twin(), distant_twin(), ambiguous()
__global__ __vector__ void call() { cce::printf("device %d %d %d %d %d", CALLS); }

int main() {
    std::printf("host %d %d %d %d %d\n", CALLS);
    aclrtSetDevice(0);
    call<<<1>>>();
    return aclrtSynchronizeDevice();
}
)";

}  // namespace

TEST_CASE("the host and the device each see their own macros and constants") {
    const ScratchFolder folder;
    folder.write("other.asc", R"(
        [[block_local]] int each_cores_own;
        __aicore__ int in_both_files() { return 0; })");
    build({"-lib", "other.asc", "-o", "libother.a"}, folder);
    build({SIDES_SOURCE, "-L.", "-Wl,--whole-archive,-lother,--no-whole-archive", "-o", "main"}, folder);
    CHECK(run_command({"./main"}, folder).out == "host 0 0\ndevice 3510 253952 11 12");
}

TEST_CASE("of a host function and a device function with one signature, each side calls its own") {
    const ScratchFolder folder;
    folder.write("twins.asc", kTwins);
    folder.write("other.cpp", "int distant_twin() { return 7; }");
    build({"twins.asc", "-xc++", "other.cpp", "-o", "main"}, folder);
    CHECK(run_command({"./main"}, folder).out == "host 1 3 5 7 9\ndevice 2 4 6 8 10");
}

TEST_CASE("a kernel binary keeps its kernels when the host has a pass of its own") {
    const ScratchFolder folder;
    folder.write("k.asc", "#ifdef __NPU_ARCH__\n__global__ __vector__ void only_on_device() {}\n#endif\n");
    build({"-shared", "k.asc", "-o", "k.so"}, folder);
    CHECK_THAT(davsim_with({"info", "k.so"}, folder).out, Contains("only_on_device"));
}

TEST_CASE("each flag that releases the top of UB moves ASC_UB_SIZE and the check with it") {
    const auto [flag, kib] = GENERATE(table<std::string, int>({
        {"--cce-disable-vf-stack-reserved-ubuf", 254},
        {"--cce-disable-asc-reserved-ubuf", 250},
    }));
    const ScratchFolder folder;
    folder.write("k.asc", R"(
        #include "acl/acl.h"
        __global__ __vector__ void touch(int past) {
            static_assert(ASC_UB_SIZE == KIB * 1024);
            *(__ubuf__ char*)(ASC_UB_SIZE - 1 + past) = 0;
        }
        int main(int count, char**) {
            aclrtSetDevice(0);
            touch<<<1>>>(count - 1);
            return aclrtSynchronizeDevice();
        })");
    build({flag, "-DKIB=" + std::to_string(kib), "k.asc", "-o", "main"}, folder);
    CHECK(run_command({"./main"}, folder).err.empty());
    CHECK_THAT(run_command({"./main", "past"}, folder).err, Contains("are reserved"));
}

TEST_CASE("what the language forbids or davsim lacks is refused by name") {
    const auto [source, message] = GENERATE(table<std::string, std::string>({
        {"extern __global__ __aicpu__ int k(void*);", "__aicpu__: davsim does not simulate the AI CPUs"},
        {"__sk__ __vector__ void k();", "__sk__: davsim does not fuse"},
        {"__schedmode__(2) __global__ void k() {}", "k.asc:1: error: __schedmode__ takes 0 or 1"},
        {"__global__ __host__ void k() {}", "k.asc:1: error: a __global__ function cannot be __host__"},
        {"__global__ void k(__kfc_workspace__ int n) {}", "must be a pointer to GM"},
        {"__aicore__ void f() {}\n__aicore__ void f() {}", "k.asc:2:17: error: redefinition of 'f'"},
        {"int architecture() { return __NPU_ARCH__; }", "those errors come from the host's pass"},
        {"template <int> __global__ void k() {}\n#ifndef __NPU_ARCH__\nvoid f() { k<1><<<1>>>(); }\n#endif",
         "k.asc:1: error: host code uses 'void k<1>()', but the device's pass sees no such kernel"},
    }));
    const ScratchFolder folder;
    folder.write("k.asc", source);
    const CommandResult result = davsim_with({"cc", "-c", "k.asc"}, folder);
    CHECK(result.status == 2);
    CHECK_THAT(result.err, Contains(message));
}
