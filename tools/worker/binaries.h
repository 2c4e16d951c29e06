// Kernel binaries. Python keeps their bytes, so that its kernels stay as they are whatever becomes of the file.
#pragma once

#include <filesystem>
#include <map>

#include "tools/binary/kernel_binary.h"
#include "tools/worker/channel.h"

namespace davsim::worker {

// Empty if there is no such file.
Bytes bytes_in(const std::filesystem::path& file);

// Both take a path, and answer with the list of kernels and the binary. The first also takes "flags".
void compile(const std::filesystem::path& installation, const Request& request, const Channel& channel);
void read_binary(const Request& request, const Channel& channel);

// Answers with the places among "names" of those that "entry" means.
void find_kernel(const Request& request, const Channel& channel);

// Those that this process has loaded. They stay, since the model remembers their sites.
class Libraries {
public:
    struct Library {
        void* handle;
        binary::KernelBinary manifest;

        binary::Launcher launcher_of(const binary::KernelInfo& kernel) const;
    };

    // Takes a binary and the path that it came from, and gives it the name "binary".
    void load(const Request& request, const Channel& channel);
    const Library& at(const std::string& name) const { return loaded_.at(name); }

private:
    std::map<std::string, Library> loaded_;
};

}  // namespace davsim::worker
