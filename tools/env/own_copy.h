// A user's own copy of a kernel library, which `davsim env` names and the compiler searches before the bundled one.
#pragma once

#include <fmt/core.h>

#include <filesystem>
#include <string>
#include <vector>

#include "tools/support/bad_input.h"

namespace davsim::env {

struct OwnCopy {
    const char* option;    // of `davsim env`
    const char* variable;  // holds the checkout's folder
    const char* project;
    const char* landmark;  // a file that every checkout has
    std::vector<const char*> include_folders;

    // `origin` is the option or the variable that named the folder.
    void require_checkout(const std::filesystem::path& folder, const std::string& origin) const {
        if (std::filesystem::exists(folder / landmark)) return;
        throw BadInput(fmt::format("{}: '{}' is not the top of a checkout of {}, since it has no {}", origin,
                                   folder.string(), project, landmark));
    }
};

inline std::vector<OwnCopy> own_copies() {
    return {{"pto", "DAVSIM_PTO", "pto-isa", "include/pto/pto-inst.hpp", {"include"}},
            {"ascend-c",
             "DAVSIM_ASCEND_C",
             "asc-devkit",
             "include/basic_api/kernel_tpipe.h",
             {"", "include", "include/basic_api", "include/adv_api", "impl/basic_api"}}};
}

}  // namespace davsim::env
