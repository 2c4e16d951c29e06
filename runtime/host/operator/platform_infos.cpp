// Answers in the terms of the toolkit's platform file, from the config.
#include "acl/acl_rt.h"
#include "base/dlog_pub.h"
#include "platform/platform_ascendc.h"
#include "platform/platform_info.h"
#include "runtime/host/process/process.h"

namespace fe {
namespace {

using platform_ascendc::CoreMemType;
using Section = std::map<std::string, std::string>;

constexpr const char* kShortSocName = "Ascend950";
constexpr const char* kIntrinsicsSection = "AICoreintrinsicDtypeMap";
constexpr uint64_t kUbBlockBytes = 32;

const platform_ascendc::PlatformAscendC& chip() { return *platform_ascendc::PlatformAscendCManager::GetInstance(); }

uint64_t size_of(CoreMemType memory) {
    uint64_t bytes = 0;
    chip().GetCoreMemSize(memory, bytes);
    return bytes;
}

uint64_t rate_of(CoreMemType memory) {
    uint64_t bytes_per_cycle = 0;
    chip().GetCoreMemBw(memory, bytes_per_cycle);
    return bytes_per_cycle;
}

uint64_t clock_mhz() {
    static const auto mhz = static_cast<uint64_t>(davsim::host::load_settings().clock_mhz);
    return mhz;
}

// The two lists agree up to HBM.
CoreMemType memory_of(LocalMemType memory) {
    return memory < LocalMemType::RESERVED ? static_cast<CoreMemType>(memory) : CoreMemType::RESERVED;
}

Section numbers(std::initializer_list<std::pair<const char*, uint64_t>> figures) {
    Section section;
    for (const auto& [key, figure] : figures) section[key] = std::to_string(figure);
    return section;
}

// The types that the cube's instructions and the copies take. Tilings tell chips apart by them.
Section intrinsics() {
    const std::string plain = "u8,s8,f16,u16,s16,f32,s32,u32";
    const std::string with_bf16 = "u8,s8,f16,bf16,u16,s16,f32,s32,u32";
    Section section = {
        {"Intrinsic_mmad",
         "s8,f162f32,s4,bf162f32,f322f32,h322f32,s32s8s8,f16f16f16,f32f16f16,s32u8u2,f16f16u2,s32s4s4,e4m3e4m3,"
         "e4m3e5m2,e5m2e4m3,e5m2e5m2"},
        {"Intrinsic_mmad_sp", "s8"},
        {"Intrinsic_fix_pipe_l12fb", plain},
        {"Intrinsic_fix_pipe_unit_list", "pre_conv,pre_act,post_eltwise,post_act,post_quant,post_transform"},
        {"Intrinsic_fix_pipe_pre_conv_cast", "f322f16,f322bf16"},
        {"Intrinsic_data_move_pad", "uint8,int8,uint16,int16,float16,int32,float32,uint32,bfloat16"},
    };
    const std::string move = "Intrinsic_data_move_";
    for (const char* path :
         {"out2l0a", "out2l0b", "l12out", "l12ub", "ub2out", "out2ub", "ub2ub", "transpose_l12l0a", "transpose_l12l0b"})
        section[move + path] = plain;
    for (const char* path : {"ub2l1", "l12bt"}) section[move + path] = with_bf16;
    for (const char* path : {"out2l1", "l12l0a", "l12l0b", "out2l1_nd2nz", "out2l1_dn2nz"})
        section[move + path] = "hif8,f8," + with_bf16;
    for (const char* to : {"l1", "out", "ub"}) section[std::string("Intrinsic_fix_pipe_l0c2") + to] = "f32,s32,f16";
    return section;
}

std::map<std::string, Section> read_sections() {
    std::map<std::string, Section> all;
    all["version"] = {{"SoC_version", aclrtGetSocName()},
                      {"Short_SoC_version", kShortSocName},
                      {"AIC_version", "AIC-C-310"},
                      {"NpuArch", "3510"}};
    all["SoCInfo"] = numbers({{"ai_core_cnt", chip().GetCoreNumAic()},
                              {"cube_core_cnt", chip().GetCoreNumAic()},
                              {"vector_core_cnt", chip().GetCoreNumAiv()},
                              {"memory_size", size_of(CoreMemType::HBM)},
                              {"l2_size", size_of(CoreMemType::L2)},
                              {"support_bf16", 1},
                              {"support_inf_nan", 1}});
    all["SoCInfo"].insert({{"core_type_list", "CubeCore,VectorCore"}, {"cube_vector_combine", "split"}});
    all["VectorCoreSpec"] = numbers({{"ub_size", size_of(CoreMemType::UB)},
                                     {"ubblock_size", kUbBlockBytes},
                                     {"vector_reg_width", chip().GetVecRegLen()}});
    all["AICoreSpec"] = numbers({{"cube_freq", clock_mhz()},
                                 {"cube_m_size", 16},
                                 {"cube_n_size", 16},
                                 {"cube_k_size", 16},
                                 {"l0_a_size", size_of(CoreMemType::L0_A)},
                                 {"l0_b_size", size_of(CoreMemType::L0_B)},
                                 {"l0_c_size", size_of(CoreMemType::L0_C)},
                                 {"l1_size", size_of(CoreMemType::L1)},
                                 {"fb0_size", size_of(CoreMemType::FB)},
                                 {"bt_size", size_of(CoreMemType::BT)},
                                 {"support_fixpipe", 1}});
    all["AICoreSpec"].insert(all["VectorCoreSpec"].begin(), all["VectorCoreSpec"].end());
    all["VectorCoreSpec"]["vec_freq"] = std::to_string(clock_mhz());
    for (const std::string rate : {"_rate", "_read_rate", "_write_rate"}) {
        all["AICoreMemoryRates"]["ddr" + rate] = std::to_string(rate_of(CoreMemType::HBM));
        all["AICoreMemoryRates"]["l2" + rate] = std::to_string(rate_of(CoreMemType::L2));
    }
    all[kIntrinsicsSection] = intrinsics();
    return all;
}

}  // namespace

bool PlatFormInfos::GetPlatformRes(const std::string& section, std::map<std::string, std::string>& values) const {
    static const std::map<std::string, Section> sections = read_sections();
    const auto found = sections.find(section);
    if (found == sections.end()) {
        dlog_warn(OP, "davsim's platform description has no section %s", section.c_str());
        return false;
    }
    values = found->second;
    return true;
}

bool PlatFormInfos::GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const {
    Section values;
    if (!GetPlatformRes(section, values)) return false;
    if (!values.contains(key)) {
        dlog_warn(OP, "davsim's platform description has no %s in %s", key.c_str(), section.c_str());
        return false;
    }
    value = values[key];
    return true;
}

uint32_t PlatFormInfos::GetCoreNumByType(const std::string& type) const {
    return type == "VectorCore" || type == "MIX_AIV" ? chip().GetCoreNumAiv() : chip().GetCoreNumAic();
}

void PlatFormInfos::GetLocalMemSize(const LocalMemType& memory, uint64_t& bytes) const {
    bytes = size_of(memory_of(memory));
}

void PlatFormInfos::GetLocalMemBw(const LocalMemType& memory, uint64_t& bytes_per_cycle) const {
    bytes_per_cycle = rate_of(memory_of(memory));
}

std::string OptionalInfos::GetSocVersion() const { return aclrtGetSocName(); }

PlatformInfoManager& PlatformInfoManager::Instance() {
    static PlatformInfoManager manager;
    return manager;
}

uint32_t PlatformInfoManager::GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& options) const {
    info.str_info = {.short_soc_version = kShortSocName};
    info.soc_info = {.ai_core_cnt = chip().GetCoreNumAic(),
                     .vector_core_cnt = chip().GetCoreNumAiv(),
                     .memory_size = size_of(CoreMemType::HBM),
                     .l2_size = size_of(CoreMemType::L2)};
    info.ai_core_spec = {.cube_freq = static_cast<double>(clock_mhz()),
                         .l0_a_size = size_of(CoreMemType::L0_A),
                         .l0_b_size = size_of(CoreMemType::L0_B),
                         .l0_c_size = size_of(CoreMemType::L0_C),
                         .l1_size = size_of(CoreMemType::L1),
                         .ub_size = size_of(CoreMemType::UB),
                         .ubblock_size = kUbBlockBytes};
    options.soc_version = aclrtGetSocName();
    return 0;
}

}  // namespace fe
