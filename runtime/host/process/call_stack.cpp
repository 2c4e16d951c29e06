#include "runtime/host/process/call_stack.h"

#include <dlfcn.h>
#include <gnu/libc-version.h>

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <filesystem>

#include "runtime/host/process/libbacktrace.h"

namespace davsim::host {
namespace {

constexpr size_t kMostFrames = 32;

// Code without line tables is no failure.
void ignore_error(void* /*data*/, const char* /*message*/, int /*number*/) {}

backtrace_state* backtraces() {
    static backtrace_state* const state = backtrace_create_state(nullptr, /*threaded=*/1, ignore_error, nullptr);
    return state;
}

const void* image_of(const void* address) {
    Dl_info image{};
    dladdr(address, &image);
    return image.dli_fbase;
}

std::string plain_name(const char* symbol) {
    std::string name = symbol != nullptr ? boost::core::demangle(symbol) : "";
    constexpr std::string_view kAnonymous = "(anonymous namespace)::";
    if (const size_t at = name.find(kAnonymous); at != name.npos) name.erase(at, kAnonymous.size());
    return name.substr(0, name.find('('));
}

// With DWARF 5, which -g gives, libbacktrace puts the compiler's folder even before an absolute path.
std::string source_path(std::string_view file) {
    std::error_code ignored;
    if (const size_t seam = file.find("//"); seam != file.npos && !std::filesystem::exists(file, ignored))
        file.remove_prefix(seam + 1);
    return std::filesystem::path(file).lexically_normal();
}

void add_frames(uintptr_t address, model::Frames& frames) {
    const auto add = [](void* data, uintptr_t, const char* file, int line, const char* function) {
        if (file != nullptr && line > 0) {
            static_cast<model::Frames*>(data)->push_back(
                {source_path(file), static_cast<uint32_t>(line), plain_name(function)});
        }
        return 0;
    };
    const size_t before = frames.size();
    backtrace_pcinfo(backtraces(), address, add, ignore_error, &frames);
    if (frames.size() == before || !frames.back().function.empty()) return;
    // Line tables leave the name of a function that nothing was inlined into to its symbol.
    const auto name = [](void* data, uintptr_t, const char* symbol, uintptr_t, uintptr_t) {
        static_cast<model::Frame*>(data)->function = plain_name(symbol);
    };
    backtrace_syminfo(backtraces(), address, name, ignore_error, &frames.back());
}

}  // namespace

CallStack::CallStack() {
    addresses_.reserve(kMostFrames);
    const auto add = [](void* data, uintptr_t address) {
        auto& addresses = *static_cast<std::vector<uintptr_t>*>(data);
        addresses.push_back(address);
        return addresses.size() == kMostFrames ? 1 : 0;
    };
    backtrace_simple(backtraces(), 0, add, ignore_error, &addresses_);
}

model::Frames CallStack::frames() const {
    model::Frames frames;
    const void* const own_image = image_of(&kMostFrames);
    // Its start-up code may have line tables where the program has none.
    const void* const c_library = image_of(gnu_get_libc_version());
    for (const uintptr_t address : addresses_) {
        const void* const image = image_of(reinterpret_cast<const void*>(address));
        if (image != own_image && image != c_library) add_frames(address, frames);
        if (!frames.empty() && frames.back().function == "main") break;
    }
    return frames;
}

}  // namespace davsim::host
