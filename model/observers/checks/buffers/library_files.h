// Tells the source of Ascend C and PTO, bundled or the vendor's, from the kernel's own.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "davsim/site.h"

namespace davsim::model {

// Namespaces cannot tell, since many kernels are written inside the library's. The C API only renames intrinsics, and
// so counts as the kernel's.
inline bool is_library_file(std::string_view path) {
    constexpr std::array<std::string_view, 9> kFolders = {
        "/include/ascendc/", "/include/pto/",  "/pto/common/",      "/pto/npu/",        "/include/basic_api/",
        "/impl/basic_api/",  "/impl/adv_api/", "/include/adv_api/", "/impl/tensor_api/"};
    return std::ranges::any_of(kFolders, [&](std::string_view folder) { return path.find(folder) != path.npos; });
}

inline bool is_in_library(const isa::Site* site) { return site != nullptr && is_library_file(site->file); }

}  // namespace davsim::model
