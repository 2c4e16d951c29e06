// The chip's description, for host code that has no context to ask.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "platform/platform_infos_def.h"

namespace fe {

struct StrInfo {
    std::string short_soc_version;
};

struct SoCInfo {
    uint32_t ai_core_cnt = 0;
    uint32_t vector_core_cnt = 0;
    uint64_t memory_size = 0;
    uint64_t l2_size = 0;
};

struct AiCoreSpec {
    double cube_freq = 0;
    uint64_t l0_a_size = 0;
    uint64_t l0_b_size = 0;
    uint64_t l0_c_size = 0;
    uint64_t l1_size = 0;
    uint64_t ub_size = 0;
    uint64_t ubblock_size = 0;
};

struct PlatformInfo {
    StrInfo str_info;
    SoCInfo soc_info;
    AiCoreSpec ai_core_spec;
};

struct OptionalInfo {
    std::string soc_version;
};

class PlatformInfoManager {
public:
    static PlatformInfoManager& Instance();

    // These return 0, for success.
    uint32_t InitializePlatformInfo() const { return 0; }
    uint32_t GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& options) const;
    uint32_t GetPlatformInfoWithOutSocVersion(PlatFormInfos& /*chip*/, OptionalInfos& /*options*/) const { return 0; }
};

}  // namespace fe
