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

    // The high-level API and GroupBarrier keep flags and buffers of their own, which the kernel cannot tidy.
    bool keeps_own_state(const isa::Site* site) {
        for (; holds(site); site = site->caller) {
            if (std::strstr(site->file, "/adv_api/") != nullptr || std::strstr(site->file, "/core_mng/") != nullptr)
                return true;
        }
        return false;
    }

private:
    std::unordered_map<const char*, bool> files_;
};

}  // namespace davsim::model
