// Ascend C's queries about the chip, for host code. The answers come from the config that the program runs on.
#pragma once

#include <cstdint>

#include "platform/soc_spec.h"

namespace fe {
class PlatFormInfos;
}

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };

enum class SocVersion {
    ASCEND910,
    ASCEND910B,
    ASCEND310P,
    ASCEND310B,
    ASCEND950,
    ASCEND910_95 = ASCEND950,
    ASCEND910_55,
    AS31XM1,
    ASCEND031,
    ASCEND035,
    ASCEND310,
    ASCEND610,
    ASCEND610Lite,
    ASCEND910_93,
    BS9SX1A,
    BS9SX2A,
    HI3796CV300CS,
    HI3796CV300ES,
    MC61AM21A,
    MC62,
    SD3403,
    KIRINX90,
    KIRIN9030,
    MC32DM11A,
    ASCEND350,
    RESERVED_VERSION = 99999,
};

enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

class PlatformAscendC {
public:
    // There is one chip, so the description is not read.
    explicit PlatformAscendC(fe::PlatFormInfos* /*description*/) {}

    SocVersion GetSocVersion() const { return SocVersion::ASCEND950; }
    NpuArch GetCurNpuArch() const { return NpuArch::DAV_3510; }
    uint32_t GetVecRegLen() const;

    uint32_t GetCoreNumAic() const;
    uint32_t GetCoreNumAiv() const;
    uint32_t GetCoreNum() const { return GetCoreNumAiv(); }
    // Vector cores that belong to no cluster, which this chip does not have.
    uint32_t GetCoreNumVector() const { return 0; }

    // The blocks that give each slice a vector core, or 0 if that takes more than `cubes`.
    uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cubes, uint32_t vectors) const;
    uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cubes, uint32_t vectors) const {
        return CalcTschNumBlocks(slices, cubes, vectors);
    }

    // UB's size leaves out what the compiler and ReserveLocalMemory keep.
    void GetCoreMemSize(const CoreMemType& memory, uint64_t& bytes) const;
    // One cluster's share, for L2 and HBM.
    void GetCoreMemBw(const CoreMemType& memory, uint64_t& bytes_per_cycle) const;
    void ReserveLocalMemory(ReservedSize size) { reserved_ub_ = 8192U << static_cast<int>(size); }
    uint32_t GetLibApiWorkSpaceSize() const { return 16U << 20; }

private:
    uint32_t reserved_ub_ = 0;
};

class PlatformAscendCManager {
public:
    // Null, with a warning, if `soc` names another chip than an Ascend 950.
    static PlatformAscendC* GetInstance(const char* soc = nullptr);
};

}  // namespace platform_ascendc
