// Tells the code of libraries from the user's own.
#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <string>
#include <string_view>

namespace davsim::model {

// This goes by path and not by namespace, because many kernels are themselves written inside AscendC:: or pto::.
inline bool is_library_file(std::string_view file) {
    const std::string path = '/' + std::string(file);
    const auto under = [&](const std::string& folder) { return path.find('/' + folder + '/') != path.npos; };

    // PTO, C++'s own library, and the bundled headers of whichever davsim compiled the kernel.
    constexpr std::array kFolders = {"include/pto", "include/c++", "include/davsim", "include/ascendc"};
    if (std::ranges::any_of(kFolders, under)) return true;

    // The vendor's Ascend C has each part twice.
    constexpr std::array kParts = {"basic_api", "adv_api", "c_api", "simt_api", "tensor_api"};
    for (const std::string half : {"include/", "impl/"}) {
        if (std::ranges::any_of(kParts, [&](const char* part) { return under(half + part); })) return true;
        // Anyone may have a folder of this name, so its neighbour decides.
        const size_t utils = path.rfind('/' + half + "utils/");
        std::error_code ignored;
        if (utils != path.npos && std::filesystem::exists(path.substr(1, utils) + half + "basic_api", ignored))
            return true;
    }
    return false;
}

}  // namespace davsim::model
