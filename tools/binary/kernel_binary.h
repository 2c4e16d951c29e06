// Reads what a kernel binary says about its kernels, without running any of its code.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "davsim/encoding.h"

namespace davsim::binary {

// A kernel's parameter, or a member of one.
struct Parameter {
    enum class Kind { Pointer, Number, Bool, Struct, Array };

    std::string name;  // empty for an unnamed one, and for an array's element
    std::string type;  // as the source spells it
    Kind kind = Kind::Number;
    // None for what isa::Type lacks, such as a double, or a bit-field, whose `bytes` are 0.
    isa::Type number = isa::Type::None;  // of a Number (enums too), or of what a Pointer points at, if it is one
    uint64_t offset = 0;                 // in its struct
    uint64_t bytes = 0;
    // A Struct's members, those of its bases included; an Array's one element; a Pointer's one Struct, if it has one.
    std::vector<Parameter> members;
};

struct KernelInfo {
    std::string name;                 // as reports have it, with its template arguments
    uint32_t cubes = 0, vectors = 0;  // cores in a block
    std::vector<Parameter> parameters;
    std::string launcher;  // the symbol of its Launcher
    std::string file;
    uint32_t line = 0;
    uint32_t most_threads = 0;     // in a block of a SIMT kernel; 0 for any other kernel
    uint32_t static_ub_bytes = 0;  // of its __ubuf__ variables
};

// Launches a kernel as <<<blocks, nullptr, stream>>> would. Each argument points at a parameter's bytes.
using Launcher = void (*)(int64_t blocks, void* stream, const void* const* arguments);

struct KernelBinary {
    uint32_t format_version = 0;
    std::vector<KernelInfo> kernels;
};

// Throws BadInput for a file that is truncated, too new, for another host, from bisheng, or no kernel binary at all.
KernelBinary read_kernel_binary(const std::filesystem::path& file);

// The reason, if the file comes from bisheng.
std::optional<std::string> why_not_linkable(const std::filesystem::path& file);

// Such as "add_one(__gm__ float* x, uint32_t n)".
std::string signature_of(const KernelInfo& kernel);

}  // namespace davsim::binary
