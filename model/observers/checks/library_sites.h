// Tells what a library issues by itself from what the kernel issues with bare pointers.
#pragma once

#include <cstring>
#include <unordered_map>

#include "davsim/site.h"
#include "model/base/results/library_code.h"

namespace davsim::model {

class LibrarySites {
public:
    // The C API only renames intrinsics, and so counts as the kernel's.
    bool holds(const isa::Site* site) {
        if (site == nullptr) return false;
        const auto [entry, is_new] = files_.try_emplace(site->file);
        if (is_new) entry->second = is_library_file(site->file) && std::strstr(site->file, "/c_api/") == nullptr;
        return entry->second;
    }

    // The high-level API, its message queue and GroupBarrier keep flags and buffers that the kernel cannot tidy.
    bool keeps_own_state(const isa::Site* site) {
        for (; holds(site); site = site->caller) {
            for (const char* folder : {"/adv_api/", "/core_mng/", "/kfc/"}) {
                if (std::strstr(site->file, folder) != nullptr) return true;
            }
        }
        return false;
    }

private:
    std::unordered_map<const char*, bool> files_;
};

}  // namespace davsim::model
