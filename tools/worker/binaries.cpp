#include "tools/worker/binaries.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <fstream>

#include "tools/binary/manifest.h"
#include "tools/case/entry.h"
#include "tools/run/kernel_cache.h"
#include "tools/support/bad_input.h"
#include "tools/worker/values.h"

namespace davsim::worker {
namespace {

namespace fs = std::filesystem;

void reply_with_binary(const fs::path& file, const Channel& channel) {
    const std::string manifest = binary::json_of(binary::read_kernel_binary(file));
    const Bytes bytes = bytes_in(file);
    channel.reply(Json::parse(manifest), {bytes});
}

// It stays open, since the loader knows a library by its path.
std::string unnamed_copy(const Bytes& bytes) {
    const int file = memfd_create("davsim-kernels", MFD_CLOEXEC);
    if (file < 0 || write(file, bytes.data(), bytes.size()) != std::ssize(bytes))
        throw std::system_error(errno, std::generic_category(), "cannot hold the kernel binary");
    return fmt::format("/proc/self/fd/{}", file);
}

}  // namespace

Bytes bytes_in(const fs::path& file) {
    std::error_code error;
    const uint64_t size = fs::file_size(file, error);
    Bytes bytes(error ? 0 : size);
    std::ifstream(file, std::ios::binary).read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
    return bytes;
}

void compile(const fs::path& installation, const Request& request, const Channel& channel) {
    cases::Case source;
    source.kernel = node_of("", "davsim.compile", "source");  // so paths start at the current folder
    source.kernel.letters = request.text(0);
    request.header.at("flags").get_to(source.flags);
    if (!source.has_source()) {
        source.kernel.refuse(fmt::format(
            "'{}' is no source, which ends in .asc, .cce, .cpp, .cc or .cxx; davsim.load takes a kernel binary",
            source.kernel.letters));
    }
    const run::KernelFile compiled = run::kernel_binary_of(installation, source);
    try {
        reply_with_binary(compiled.path, channel);
    } catch (const BadInput& error) {
        source.kernel.refuse(fmt::format("'{}' was compiled to {}", source.kernel.letters, error.what()));
    }
}

void read_binary(const Request& request, const Channel& channel) { reply_with_binary(request.text(0), channel); }

void find_kernel(const Request& request, const Channel& channel) {
    std::vector<binary::KernelInfo> kernels;
    for (const Json& name : request.header.at("names")) name.get_to(kernels.emplace_back().name);
    Json places = Json::array();
    for (const binary::KernelInfo* match : cases::kernels_named(request.header.at("entry").get<std::string>(), kernels))
        places.push_back(match - kernels.data());
    channel.reply({{"places", places}});
}

binary::Launcher Libraries::Library::launcher_of(const binary::KernelInfo& kernel) const {
    void* launcher = dlsym(handle, kernel.launcher.c_str());
    if (!launcher) throw BadInput(fmt::format("cannot load the kernel {}: {}", kernel.name, dlerror()));
    return reinterpret_cast<binary::Launcher>(launcher);
}

void Libraries::load(const Request& request, const Channel& channel) {
    const std::string copy = unnamed_copy(request.parts.at(0)), original(request.text(1));
    // Lazily, since a source's host code may call functions that are elsewhere.
    void* handle = dlopen(copy.c_str(), RTLD_LAZY);
    if (!handle) {
        const std::string reason = dlerror();
        // Only the file itself finds libraries that lie beside it, through $ORIGIN.
        const bool is_usable =
            bytes_in(original) == request.parts[0] && dlopen(original.c_str(), RTLD_LAZY | RTLD_NOLOAD) == nullptr;
        if (is_usable) handle = dlopen(original.c_str(), RTLD_LAZY);
        if (!handle) throw BadInput(fmt::format("cannot load '{}': {}", original, reason));
    }
    loaded_[request.header.at("binary")] = {handle, binary::read_kernel_binary(copy)};
    channel.reply(Json::object());
}

}  // namespace davsim::worker
