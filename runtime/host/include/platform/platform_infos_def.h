// The chip as the toolkit's platform file describes it. The answers come from the config that the program runs on.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "davsim/operator_prelude.h"

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

class PlatFormInfos {
public:
    // By the section and key of that file. False, with a warning in the log, for what davsim does not know.
    bool GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const;
    bool GetPlatformRes(const std::string& section, std::map<std::string, std::string>& values) const;
    bool GetPlatformResWithLock(const std::string& section, const std::string& key, std::string& value) const {
        return GetPlatformRes(section, key, value);
    }
    bool GetPlatformResWithLock(const std::string& section, std::map<std::string, std::string>& values) const {
        return GetPlatformRes(section, values);
    }

    // The vector cores, as for a custom operator. For a built-in one, the toolkit counts those of the kernel's type.
    uint32_t GetCoreNum() const { return GetCoreNumByType("VectorCore"); }
    uint32_t GetCoreNumWithLock() const { return GetCoreNum(); }
    // The vector cores for "VectorCore" and "MIX_AIV", and otherwise the cube cores.
    uint32_t GetCoreNumByType(const std::string& type) const;

    void GetLocalMemSize(const LocalMemType& memory, uint64_t& bytes) const;
    void GetLocalMemBw(const LocalMemType& memory, uint64_t& bytes_per_cycle) const;
};

class OptionalInfos {
public:
    std::string GetSocVersion() const;
};

}  // namespace fe
