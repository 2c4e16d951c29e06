// Which cores run one block of a kernel.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace davsim::cc {

enum class Core { Vector, Cube };

constexpr Core other_than(Core core) { return core == Core::Cube ? Core::Vector : Core::Cube; }

inline std::vector<const char*> core_macros(Core core) {
    if (core == Core::Cube) return {"-D__DAV_CUBE__", "-D__DAV_C310_CUBE__"};
    return {"-D__DAV_VEC__", "-D__DAV_C310_VEC__"};
}

// Defined as 1 in a source whose mixed kernels all pair a cube core with one vector core.
inline constexpr const char* kRatioMacro = "__MIX_CORE_AIC_RATION__";

// What --enable-simt gives to every pass.
inline constexpr const char* kSimtKernelsFlag = "-D__NPU_COMPILER_INTERNAL_PURE_SIMT__";

// The attribute of a kernel that is declared __vector__ or __cube__, and not __mix__(0, 1) or __mix__(1, 0).
inline constexpr const char* kUnmixed = "davsim.unmixed";

// The attribute of a function whose body the host's parse left out. Its value is the function's file and line.
inline constexpr const char* kSkipped = "davsim.skipped";

struct KernelType {
    uint32_t cubes;
    uint32_t vectors;

    bool uses(Core core) const { return (core == Core::Cube ? cubes : vectors) > 0; }
};

inline constexpr KernelType kVectorOnly{0, 1}, kCubeOnly{1, 0}, kMixed{1, 2};

// By its name in KERNEL_TASK_TYPE. Nothing for a type of another chip.
constexpr std::optional<KernelType> task_type(std::string_view name) {
    if (name == "KERNEL_TYPE_AIV_ONLY" || name == "KERNEL_TYPE_MIX_AIV_1_0") return kVectorOnly;
    if (name == "KERNEL_TYPE_AIC_ONLY" || name == "KERNEL_TYPE_MIX_AIC_1_0") return kCubeOnly;
    if (name == "KERNEL_TYPE_MIX_AIC_1_1") return KernelType{1, 1};
    if (name == "KERNEL_TYPE_MIX_AIC_1_2") return kMixed;
    return std::nullopt;
}

// What the command line says about device code.
struct DeviceOptions {
    std::optional<KernelType> default_type;  // without one, a kernel's type follows from what it does
    bool auto_sync = true;
    bool fuses_vector_functions = true;
    bool links_across_files = false;  // -dc
    bool simt_kernels = false;        // --enable-simt
    bool prints_usage = false;        // --cce-res-usage
    // The two reserves at the top of UB.
    bool releases_vector_stack = false;
    bool releases_library_scratch = false;

    uint32_t released_ub_bytes() const {
        return (releases_vector_stack ? 6 * 1024 : 0) + (releases_library_scratch ? 2 * 1024 : 0);
    }
    // Kernels' signatures come from the parse for this core, and so does host code that needs no parse of its own.
    Core first_core() const { return default_type && !default_type->uses(Core::Vector) ? Core::Cube : Core::Vector; }
};

}  // namespace davsim::cc
