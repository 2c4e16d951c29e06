// A host program for tests. Its arguments are steps, and its kernels are made by hand, so it needs no compiler.
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "acl/acl.h"
#include "davsim/calls.h"
#include "davsim/launch.h"
#include "davsim/query.h"
#include "runtime/host/journal/journal.h"
#include "runtime/host/journal/publish.h"
#include "runtime/host/process/process.h"

namespace {

using davsim::kAbiVersion;
using davsim::Kernel;
using davsim::isa::Site;

constexpr Site kDefinition{"k.asc", "kernel", nullptr, 10, 1};
constexpr Site kCall{"k.asc", "kernel", nullptr, 12, 5};
constexpr Site kIntrinsic{"helper.h", "helper", &kCall, 3, 5};
constexpr uint32_t kLaunchLine = 40;
constexpr auto kGm = static_cast<uint32_t>(davsim::isa::Space::GM);

void store_at(uintptr_t address, uint8_t value = 42) {
    davsim_scalar_ops += 1000;
    davsim_fill(&kIntrinsic, kGm, address, value, 1);
}

// Each kernel's one argument is an address.
void store(const void* arguments) { store_at(*static_cast<const uintptr_t*>(arguments)); }

uint64_t block_index() {
    return davsim_issue(&kIntrinsic, davsim::isa::ScalarOp::ReadRegister, 1,
                        static_cast<uint64_t>(davsim::isa::SpecialRegister::BlockIndex));
}

void store_in_own_line(const void* arguments) {
    store_at(*static_cast<const uintptr_t*>(arguments) + 64 * block_index());
}

// Equal values would only be a warning.
void store_own_index(const void* arguments) { store_at(*static_cast<const uintptr_t*>(arguments), block_index()); }

Kernel kernel(const char* name, void (*entry)(const void*), uint32_t version = kAbiVersion) {
    return {.abi_version = version,
            .name = name,
            .site = &kDefinition,
            .vector_entry = entry,
            .argument_bytes = sizeof(void*)};
}

Kernel on_cube(Kernel kernel) {
    kernel.cube_entry = std::exchange(kernel.vector_entry, nullptr);
    return kernel;
}

void stray(const void* /*arguments*/) { store_at(0x100); }

void spin(const void* /*arguments*/) {
    for (;;) davsim_long_loop(&kIntrinsic, INT64_MAX);
}

const std::map<std::string, Kernel> kKernels = {
    {"store", kernel("store", store_in_own_line)},
    {"collide", kernel("collide", store_own_index)},
    {"odd", kernel("量化\"\n\xFF", store)},
    {"newer", kernel("newer", store, kAbiVersion + 1)},
    {"stray", kernel("stray", stray)},
    {"spin", kernel("spin", spin)},
    {"cube-stray", on_cube(kernel("stray", stray))},
    {"cube-spin", on_cube(kernel("spin", spin))},
    {"die", kernel("die", [](const void*) { std::raise(SIGKILL); })},
};

// Publishes a launch in which a checker saw an error that did not end it.
void publish_race() {
    davsim::model::LaunchReport launch;
    launch.kernel = "racy";
    const davsim::model::FindingSite write{
        "core0.veccore0", "MTE2", {{"/v/include/pto/load.h", 7, "TLOAD"}, {"/src/my ops/k.asc", 12, "racy"}}, ""};
    const davsim::model::FindingSite read{"core0.veccore0", "V", {{"/src/math.h", 30, "racy"}}, ""};
    launch.findings.push_back(
        {davsim::model::FindingKind::Race, davsim::model::Severity::Error, "two pipes meet", 2, {write, read}});
    davsim::host::announce(launch, davsim::host::load_suppressions());
    davsim::host::journal_launch(launch, {}, {}, davsim::host::load_suppressions());
}

class Host {
public:
    // A step is a kernel's name, or one of the words below, either with an optional =NUMBER.
    void step(const std::string& word, int64_t number) {
        if (kKernels.contains(word)) return launch(kKernels.at(word), number);
        const std::map<std::string, std::function<void()>> steps = {
            {"open", [&] { open(); }},
            {"race", [&] { davsim_last_cycles(), publish_race(); }},
            {"destroy", [&] { aclrtDestroyStream(stream_); }},
            {"call", [&] { davsim_launch(&kKernels.at("store"), static_cast<const void*>(&memory_)); }},
            {"push", [&] { davsim::configure_launch("main.asc", kLaunchLine, number, nullptr, stream_); }},
            {"threads", [&] { launch_from_threads(number); }},
            {"repeat", [&] { repeat_ = number; }},
            {"sync", [&] { std::printf("sync %d\n", aclrtSynchronizeStream(stream_)); }},
            {"sync-default", [&] { std::printf("sync %d\n", aclrtSynchronizeStream(nullptr)); }},
            {"sync-device", [&] { std::printf("sync %d\n", aclrtSynchronizeDevice()); }},
            {"why", [&] { std::puts(aclGetRecentErrMsg()); }},
            {"read", [&] { read(); }},
            {"query", [&] { query(); }},
            {"bad-devices",
             [&] {
                 for (int32_t id = 1; id <= number; ++id) aclrtSetDevice(id);
             }},
            {"leave", [&] { std::filesystem::current_path("/"); }},
            {"farewell", [&] { std::atexit([] { std::printf("farewell"); }); }},
            {"terminate-parent", [&] { kill(getppid(), SIGTERM), pause(); }},
            {"vanish", [] { _exit(0); }},
            {"exit", [&] { std::exit(static_cast<int>(number)); }},
        };
        steps.at(word)();
    }

private:
    void open() {
        aclrtSetDevice(0);
        aclrtCreateStream(&stream_);
        aclrtMalloc(&memory_, 256, ACL_MEM_MALLOC_HUGE_FIRST);
    }

    void launch(const Kernel& kernel, int64_t blocks) const {
        for (int64_t round = 0; round < repeat_; ++round) {
            davsim::configure_launch("main.asc", kLaunchLine, blocks, nullptr, stream_);
            davsim_launch(&kernel, static_cast<const void*>(&memory_));
        }
    }

    void launch_from_threads(int64_t count) const {
        std::vector<std::jthread> threads(count);
        for (std::jthread& thread : threads) thread = std::jthread([this] { launch(kKernels.at("store"), 1); });
    }

    void read() const {
        uint8_t byte = 0;
        aclrtMemcpy(&byte, 1, memory_, 1, ACL_MEMCPY_DEVICE_TO_HOST);
        std::printf("read %d\n", byte);
    }

    static void query() {
        std::printf("%s %.17g", std::to_string(davsim_last_cycles()).c_str(), davsim_last_time_us());
        for (const char* pipe : {"S", "V", "NONE"})
            std::printf(" %s", std::to_string(davsim_last_busy_cycles(pipe)).c_str());
        std::puts("");
    }

    aclrtStream stream_ = nullptr;
    void* memory_ = nullptr;
    int64_t repeat_ = 1;
};

}  // namespace

int main(int argc, char** argv) {
    Host host;
    for (const std::string& step : std::vector<std::string>(argv + 1, argv + argc)) {
        const size_t equals = step.find('=');
        host.step(step.substr(0, equals), equals == std::string::npos ? 1 : std::stoll(step.substr(equals + 1)));
    }
}
