// davsim-case BINARY LAUNCHER DESCRIPTOR [TRACES]: the host program of every case. `davsim run` starts it.
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <stdexcept>

#include "acl/acl.h"
#include "runtime/host/choices/protocol.h"
#include "runtime/host/device/own_hosts.h"
#include "runtime/host/launch/traces.h"
#include "tools/binary/kernel_binary.h"
#include "tools/case/image.h"
#include "tools/case/trace_request.h"

namespace davsim::cases {
namespace {

void check(aclError status) {
    if (status != ACL_SUCCESS) throw std::runtime_error(aclGetRecentErrMsg());
}

binary::Launcher load(const char* file, const char* symbol) {
    // Lazily, since a source's host code may call functions that are elsewhere.
    void* library = dlopen(file, RTLD_LAZY);
    void* launcher = library ? dlsym(library, symbol) : nullptr;
    if (!launcher) throw std::runtime_error(std::string("cannot load the kernel: ") + dlerror());
    return reinterpret_cast<binary::Launcher>(launcher);
}

Image& map(int file) {
    void* memory = mmap(nullptr, lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (memory == MAP_FAILED) throw std::runtime_error(std::string("cannot map the arguments: ") + strerror(errno));
    return *static_cast<Image*>(memory);
}

// Returns each region's address in GM.
std::vector<void*> upload(Image& image) {
    const std::span regions = image.regions();
    std::vector<void*> addresses(regions.size());
    for (size_t at = 0; at < regions.size(); ++at) {
        if (regions[at].role == Role::Parameter) continue;
        check(aclrtMalloc(&addresses[at], std::max<uint64_t>(regions[at].bytes, 1), ACL_MEM_MALLOC_HUGE_FIRST));
    }
    for (const Link& link : image.links()) {
        const uint64_t address = reinterpret_cast<uint64_t>(addresses[link.target]) + link.target_offset;
        std::memcpy(&image.bytes_of(regions[link.holder])[link.offset], &address, sizeof address);
    }
    for (size_t at = 0; at < regions.size(); ++at) {
        const std::span bytes = image.bytes_of(regions[at]);
        if (regions[at].role == Role::Written) {
            check(aclrtMemcpy(addresses[at], bytes.size(), bytes.data(), bytes.size(), ACL_MEMCPY_HOST_TO_DEVICE));
        }
        if (regions[at].role == Role::Unwritten) std::ranges::copy(bytes, host::contents_of(addresses[at]).begin());
    }
    return addresses;
}

// An operator may have nothing to do, and then there is no kernel.
void run(const char* file, const char* symbol, Image& image, const char* traces) {
    const binary::Launcher launcher = image.shape.grid.x > 0 ? load(file, symbol) : nullptr;
    aclrtStream stream = nullptr;
    check(aclrtSetDevice(0));
    check(aclrtCreateStream(&stream));
    const std::vector<void*> addresses = upload(image);
    const std::span regions = image.regions();
    std::vector<const void*> arguments;
    for (const Image::Region& region : regions) {
        if (region.role == Role::Parameter) arguments.push_back(image.bytes_of(region).data());
    }

    if (traces != nullptr) host::trace_next_launch(read_trace_request(nlohmann::json::parse(traces), addresses));
    if (launcher) {
        davsim_shape_launch(&image.shape);
        launcher(image.shape.grid.x, stream, arguments.data());
    }
    if (aclrtSynchronizeStream(stream) != ACL_SUCCESS) return;  // its finding has been reported
    for (size_t at = 0; at < regions.size(); ++at) {
        if (!regions[at].read_back) continue;
        const std::span bytes = image.bytes_of(regions[at]);
        check(aclrtMemcpy(bytes.data(), bytes.size(), addresses[at], bytes.size(), ACL_MEMCPY_DEVICE_TO_HOST));
    }
    image.completed = true;
}

}  // namespace
}  // namespace davsim::cases

int main(int argc, char** argv) {
    try {
        if (argc != 4 && argc != 5)
            throw std::runtime_error("davsim-case is a part of `davsim run CASE.toml`; use that");
        davsim::cases::run(argv[1], argv[2], davsim::cases::map(std::stoi(argv[3])), argv[4]);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "davsim: %s\n", error.what());
        return davsim::host::kExitBadInput;
    }
}
