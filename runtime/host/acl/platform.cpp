// Answers questions about the chip, in ACL's terms and in Ascend C's, from the config.
#include <fmt/core.h>

#include "acl/acl_rt.h"
#include "runtime/host/choices/soc_names.h"
#include "runtime/host/device/device.h"
#include "tiling/platform/platform_ascendc.h"

using namespace davsim::host;
using davsim::isa::Space;
using davsim::model::kVectorsPerCluster;

namespace {

// The figures that the model has no use for.
struct Description {
    std::string soc_name;
    int64_t l2_bytes_per_cycle;
};

Description describe_chip() try {
    const davsim::model::Config config = load_config();
    const auto name = config.figures().find("platform.soc_name");
    if (name == config.figures().end() || !std::holds_alternative<std::string>(name->second.value))
        refuse_to_go_on("the config needs platform.soc_name, as text");
    return {std::get<std::string>(name->second.value), config.integer("platform.l2_bytes_per_cycle", 0, 1 << 20)};
} catch (const davsim::model::ConfigError& error) {
    refuse_to_go_on(error.what());
}

const Description& description() {
    static const Description& chip = *new Description(describe_chip());
    return chip;
}

const davsim::model::Settings& settings() { return Device::instance().settings; }

uint64_t usable_ub_bytes() { return settings().memory_bytes.at(Space::UB) - settings().reserved_ub_bytes; }

int64_t attribute_value(aclrtDevAttr attribute) {
    switch (attribute) {
        case ACL_DEV_ATTR_AICORE_CORE_NUM:
        case ACL_DEV_ATTR_CUBE_CORE_NUM: return settings().clusters;
        case ACL_DEV_ATTR_VECTOR_CORE_NUM: return settings().clusters * kVectorsPerCluster;
        case ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE: return usable_ub_bytes();
        case ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE: return settings().gm.bytes;
        case ACL_DEV_ATTR_L2_CACHE_SIZE: return settings().gm.l2_bytes;
        case ACL_DEV_ATTR_AICPU_CORE_NUM:
            throw CallError(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "davsim does not simulate the AI CPUs");
        case ACL_DEV_ATTR_WARP_SIZE:
        case ACL_DEV_ATTR_MAX_THREAD_PER_VECTOR_CORE:
            throw CallError(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "davsim does not simulate SIMT code");
    }
    throw CallError(ACL_ERROR_RT_PARAM_INVALID, fmt::format("davsim has no attribute {}", static_cast<int>(attribute)));
}

// For the calls that have no status to return.
void warn(std::string_view call, const std::string& reason) {
    device_call(call, [&](Device&) { throw CallError(ACL_ERROR_INVALID_PARAM, reason); });
}

}  // namespace

aclError aclsysGetVersionNum(const char* package, int32_t* version) {
    return device_call(__func__, [&](Device&) {
        require_pointer(package, "the package's name");
        require_pointer(version, "the place for the version");
        *version = 90'000'000;
    });
}

const char* aclrtGetSocName() { return description().soc_name.c_str(); }

aclError aclrtGetRunMode(aclrtRunMode* mode) {
    return device_call(__func__, [&](Device&) {
        require_pointer(mode, "the place for the mode");
        *mode = ACL_HOST;
    });
}

aclError aclrtGetDeviceInfo(uint32_t device, aclrtDevAttr attribute, int64_t* value) {
    return device_call(__func__, [&](Device&) {
        require_device(device);
        require_pointer(value, "the place for the value");
        *value = attribute_value(attribute);
    });
}

aclError aclrtGetResInCurrentThread(aclrtDevResLimitType resource, uint32_t* count) {
    return device_call(__func__, [&](Device&) {
        require_pointer(count, "the place for the count");
        *count = attribute_value(resource == ACL_RT_DEV_RES_CUBE_CORE ? ACL_DEV_ATTR_CUBE_CORE_NUM
                                                                      : ACL_DEV_ATTR_VECTOR_CORE_NUM);
    });
}

aclError aclrtGetMemInfo(aclrtMemAttr /*kind*/, size_t* free_bytes, size_t* total_bytes) {
    return device_call(__func__, [&](Device& device) {
        require_pointer(free_bytes, "the place for the free size");
        require_pointer(total_bytes, "the place for the total size");
        *total_bytes = device.settings.gm.bytes;
        *free_bytes = device.settings.gm.bytes - device.allocated_bytes();
    });
}

namespace platform_ascendc {

uint32_t PlatformAscendC::GetVecRegLen() const { return davsim::isa::kRegisterBytes; }

uint32_t PlatformAscendC::GetCoreNumAic() const { return settings().clusters; }

uint32_t PlatformAscendC::GetCoreNumAiv() const { return settings().clusters * kVectorsPerCluster; }

uint32_t PlatformAscendC::CalcTschNumBlocks(uint32_t slices, uint32_t cubes, uint32_t vectors) const {
    if (cubes == 0 || vectors < cubes) return slices;
    const uint32_t per_block = vectors / cubes;
    const uint32_t blocks = slices / per_block + (slices % per_block != 0);
    if (per_block != kVectorsPerCluster || blocks <= cubes) return blocks;
    warn(__func__, fmt::format("{} slices need {} blocks, but there are {} cube cores", slices, blocks, cubes));
    return 0;
}

void PlatformAscendC::GetCoreMemSize(const CoreMemType& memory, uint64_t& bytes) const {
    const auto& sizes = settings().memory_bytes;
    switch (memory) {
        case CoreMemType::L0_A: bytes = sizes.at(Space::L0A); break;
        case CoreMemType::L0_B: bytes = sizes.at(Space::L0B); break;
        case CoreMemType::L0_C: bytes = sizes.at(Space::L0C); break;
        case CoreMemType::L1: bytes = sizes.at(Space::L1); break;
        case CoreMemType::L2: bytes = settings().gm.l2_bytes; break;
        case CoreMemType::UB: bytes = usable_ub_bytes() - std::min<uint64_t>(reserved_ub_, usable_ub_bytes()); break;
        case CoreMemType::HBM: bytes = settings().gm.bytes; break;
        case CoreMemType::FB: bytes = sizes.at(Space::FixpipeBuffer); break;
        case CoreMemType::BT: bytes = sizes.at(Space::BiasTable); break;
        default: bytes = 0; warn(__func__, fmt::format("there is no memory {}", static_cast<int>(memory)));
    }
}

void PlatformAscendC::GetCoreMemBw(const CoreMemType& memory, uint64_t& bytes_per_cycle) const {
    switch (memory) {
        case CoreMemType::L2: bytes_per_cycle = description().l2_bytes_per_cycle; break;
        case CoreMemType::HBM: bytes_per_cycle = settings().gm.hbm_bytes_per_cycle / settings().clusters; break;
        default: bytes_per_cycle = 0; warn(__func__, "only L2 and HBM have a bandwidth");
    }
}

PlatformAscendC* PlatformAscendCManager::GetInstance(const char* soc) {
    static PlatformAscendC platform(nullptr);
    if (soc == nullptr || is_ascend_950(soc)) return &platform;
    warn("PlatformAscendCManager::GetInstance", fmt::format("davsim simulates only the Ascend 950, and not {}", soc));
    return nullptr;
}

}  // namespace platform_ascendc
