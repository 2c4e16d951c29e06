// Turns a registered operator, with its types and its tiling key, into a source and flags for `davsim cc`.
// See docs/operator-kernels.md.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace davsim::op {

// An input or an output. One that is absent has the type and the format of the chosen combination.
struct KernelTensor {
    std::string name;
    int32_t type = 0;    // of ge::DataType
    int32_t format = 2;  // of ge::Format, as it is stored
    bool is_absent = false;
};

struct TilingField {
    std::string type;  // as TILING_DATA_FIELD_DEF spells it
    std::string name;
    uint64_t count = 0;  // of an array, and 0 for anything else
    bool is_struct = false;
    uint64_t offset = 0;  // in the saved data
};

// One that the host declares with BEGIN_TILING_DATA_DEF.
struct TilingClass {
    std::string name;
    std::vector<TilingField> fields;
    uint64_t bytes = 0;
};

struct KernelRequest {
    std::filesystem::path folder;              // absolute; it holds op_kernel
    std::vector<std::filesystem::path> trees;  // further source trees, absolute
    std::string type;                          // the definition's name
    std::string file, function;                // the entry's file without its ending, and its name
    std::vector<KernelTensor> inputs, outputs;
    uint64_t key = 0;
    bool batch_mode = false;  // schedule mode 1
    std::vector<TilingClass> classes;
    std::map<std::string, std::string> registered;  // the class of TYPE, or of TYPE_KEY
    bool reports_shapes = false;  // the kernel writes the shapes of outputs, through one more parameter
};

// It has one kernel, named as the entry is, which takes the inputs, the outputs, the whole workspace and the tiling
// data.
struct KernelSource {
    std::string text;
    std::vector<std::string> flags;
};

// Throws BadInput.
KernelSource kernel_source(const KernelRequest& request);

}  // namespace davsim::op
