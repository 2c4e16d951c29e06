// Events, platform queries, 2-D copies and securec.h. Elapsed time needs a kernel, so tools/env tests that.
#include <array>
#include <catch2/catch.hpp>

#include "acl/acl.h"
#include "securec.h"
#include "tiling/platform/platform_ascendc.h"

using namespace platform_ascendc;

namespace {

struct OpenDevice {
    OpenDevice() { REQUIRE(aclrtSetDevice(0) == ACL_SUCCESS); }
    ~OpenDevice() { aclrtResetDevice(0); }
};

int64_t attribute(aclrtDevAttr which) {
    int64_t value = 0;
    REQUIRE(aclrtGetDeviceInfo(0, which, &value) == ACL_SUCCESS);
    return value;
}

}  // namespace

TEST_CASE_METHOD(OpenDevice, "only live events with time stamps that were recorded can be timed") {
    aclrtEvent start = nullptr, end = nullptr, untimed = nullptr;
    REQUIRE(aclrtCreateEvent(&start) == ACL_SUCCESS);
    REQUIRE(aclrtCreateEventWithFlag(&end, ACL_EVENT_TIME_LINE) == ACL_SUCCESS);
    REQUIRE(aclrtCreateEventExWithFlag(&untimed, ACL_EVENT_SYNC) == ACL_SUCCESS);
    float time = -1;
    CHECK(aclrtEventElapsedTime(&time, start, end) == ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID);
    CHECK(aclrtStreamWaitEvent(nullptr, untimed) == ACL_SUCCESS);

    for (aclrtEvent event : {start, end, untimed}) REQUIRE(aclrtRecordEvent(event, nullptr) == ACL_SUCCESS);
    CHECK(aclrtStreamWaitEvent(nullptr, start) == ACL_SUCCESS);
    CHECK(aclrtEventElapsedTime(&time, start, end) == ACL_SUCCESS);
    CHECK(time == 0);
    CHECK(aclrtEventElapsedTime(&time, start, untimed) == ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID);
    CHECK(aclrtResetEvent(end, nullptr) == ACL_SUCCESS);
    CHECK(aclrtEventElapsedTime(&time, start, end) == ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID);

    CHECK(aclrtDestroyEvent(start) == ACL_SUCCESS);
    CHECK(aclrtSynchronizeEvent(start) == ACL_ERROR_RT_PARAM_INVALID);
    CHECK(aclrtPeekAtLastError(ACL_RT_THREAD_LEVEL) == ACL_ERROR_RT_PARAM_INVALID);
    CHECK(aclrtGetLastError(ACL_RT_THREAD_LEVEL) == ACL_ERROR_RT_PARAM_INVALID);
    CHECK(aclrtGetLastError(ACL_RT_THREAD_LEVEL) == ACL_SUCCESS);
}

TEST_CASE_METHOD(OpenDevice, "a 2-D copy moves rows, and one that is refused moves nothing") {
    using Word = std::array<uint8_t, 8>;
    void* device = nullptr;
    REQUIRE(aclrtMalloc(&device, 32, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_SUCCESS);
    REQUIRE(aclrtMemsetAsync(device, 32, 9, 32, nullptr) == ACL_SUCCESS);
    const Word rows = {1, 2, 3, 4, 5, 6, 7, 8};
    CHECK(aclrtMemcpy2dAsync(device, 4, rows.data(), 3, 2, 2, ACL_MEMCPY_HOST_TO_DEVICE, nullptr) == ACL_SUCCESS);
    for (const auto [pitch, width] : {std::array<size_t, 2>{32, 3}, {SIZE_MAX, 3}}) {
        CHECK(aclrtMemcpy2d(device, pitch, rows.data(), 4, width, 2, ACL_MEMCPY_HOST_TO_DEVICE) ==
              ACL_ERROR_RT_PARAM_INVALID);
    }
    Word back{};
    CHECK(aclrtMemcpy2d(back.data(), 4, device, 4, 4, 2, ACL_MEMCPY_DEVICE_TO_HOST) == ACL_SUCCESS);
    CHECK(back == Word{1, 2, 9, 9, 4, 5, 9, 9});
}

TEST_CASE_METHOD(OpenDevice, "a 2-D copy refuses the kinds and sizes that a card's does") {
    constexpr size_t kTooWide = 5'000'001;
    uint8_t* device = nullptr;
    REQUIRE(aclrtMalloc(reinterpret_cast<void**>(&device), kTooWide, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_SUCCESS);
    std::vector<uint8_t> host(kTooWide);
    CHECK(aclrtMemcpy2d(device, 2, host.data(), 4, 3, 2, ACL_MEMCPY_HOST_TO_DEVICE) == 100000);
    CHECK(aclrtMemcpy2d(&host[8], 4, host.data(), 4, 4, 2, ACL_MEMCPY_HOST_TO_HOST) == 100000);
    CHECK(aclrtMemcpy2dAsync(&host[8], 4, host.data(), 4, 4, 2, ACL_MEMCPY_HOST_TO_HOST, nullptr) == 100000);
    CHECK(aclrtMemcpy2d(&host[8], 4, host.data(), 4, 4, 2, ACL_MEMCPY_DEFAULT) == 107000);
    CHECK(aclrtMemcpy2d(device + 8, 4, device, 4, 4, 2, ACL_MEMCPY_DEVICE_TO_DEVICE) == 207000);
    CHECK(aclrtMemcpy2d(device + 8, 4, device, 4, 4, 2, ACL_MEMCPY_DEFAULT) == 107000);
    CHECK(aclrtMemcpy2d(device, kTooWide, host.data(), kTooWide, kTooWide, 1, ACL_MEMCPY_HOST_TO_DEVICE) == 107000);
    CHECK(aclrtMemcpy2dAsync(device + 8, 4, device, 4, 4, 2, ACL_MEMCPY_DEVICE_TO_DEVICE, nullptr) == ACL_SUCCESS);
    CHECK(aclrtSynchronizeDevice() == ACL_SUCCESS);
}

TEST_CASE_METHOD(OpenDevice, "a cache operation needs device memory, and this chip has no synchronisation address") {
    void* device = nullptr;
    REQUIRE(aclrtMalloc(&device, 64, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_SUCCESS);
    CHECK(aclrtCmoAsync(device, 64, ACL_RT_CMO_TYPE_PREFETCH, nullptr) == ACL_SUCCESS);
    CHECK(aclrtCmoAsync(device, 0, ACL_RT_CMO_TYPE_INVALID, nullptr) == ACL_ERROR_INVALID_PARAM);
    CHECK(aclrtCmoAsync(device, 4096, ACL_RT_CMO_TYPE_FLUSH, nullptr) == ACL_ERROR_RT_PARAM_INVALID);
    CHECK(aclrtGetHardwareSyncAddr(&device) == ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
}

TEST_CASE_METHOD(OpenDevice, "a capture refuses waits, synchronous and pageable copies, and a stream left unjoined") {
    aclrtStream first = nullptr, second = nullptr;
    aclrtEvent fork = nullptr;
    aclmdlRI graph = nullptr;
    void* device = nullptr;
    uint32_t pageable = 0;
    aclrtCreateStream(&first);
    aclrtCreateStream(&second);
    aclrtCreateEvent(&fork);
    aclrtMalloc(&device, 4, ACL_MEM_MALLOC_HUGE_FIRST);
    REQUIRE(aclmdlRICaptureBegin(first, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL) == ACL_SUCCESS);
    CHECK(aclrtSynchronizeStream(first) == ACL_ERROR_RT_STREAM_CAPTURED);
    CHECK(aclrtMemset(device, 4, 0, 4) == ACL_ERROR_RT_CAPTURE_MODE_NOT_SUPPORT);
    CHECK(aclrtMemcpyAsync(&pageable, 4, device, 4, ACL_MEMCPY_DEVICE_TO_HOST, first) == ACL_ERROR_RT_PARAM_INVALID);
    aclrtRecordEvent(fork, first);
    aclrtStreamWaitEvent(second, fork);
    aclrtMemsetAsync(device, 4, 1, 4, second);
    CHECK(aclmdlRICaptureEnd(second, &graph) == ACL_ERROR_RT_STREAM_CAPTURE_UNMATCHED);
    CHECK(aclmdlRICaptureEnd(first, &graph) == ACL_ERROR_RT_STREAM_UNJOINED);
    CHECK(aclrtSynchronizeDevice() == ACL_SUCCESS);
}

TEST_CASE_METHOD(OpenDevice, "free memory follows allocations") {
    const auto used = [] {
        size_t free_bytes = 0, total = 0;
        REQUIRE(aclrtGetMemInfo(ACL_HBM_MEM, &free_bytes, &total) == ACL_SUCCESS);
        return total - free_bytes;
    };
    const size_t before = used();
    void* memory = nullptr;
    REQUIRE(aclrtMalloc(&memory, 4096, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_SUCCESS);
    CHECK(used() == before + 4096);
    REQUIRE(aclrtFree(memory) == ACL_SUCCESS);
    CHECK(used() == before);
}

TEST_CASE("platform queries describe the Ascend 950") {
    CHECK(std::string(aclrtGetSocName()) == "Ascend950PR_9589");
    CHECK(attribute(ACL_DEV_ATTR_AICORE_CORE_NUM) == 32);
    CHECK(attribute(ACL_DEV_ATTR_VECTOR_CORE_NUM) == 64);
    CHECK(attribute(ACL_DEV_ATTR_L2_CACHE_SIZE) == 128 << 20);
    CHECK(PlatformAscendCManager::GetInstance("Ascend910B1") == nullptr);

    PlatformAscendC platform = *PlatformAscendCManager::GetInstance(aclrtGetSocName());
    const auto kilobytes = [&](CoreMemType memory) {
        uint64_t bytes = 0;
        platform.GetCoreMemSize(memory, bytes);
        return bytes / 1024;
    };
    CHECK(kilobytes(CoreMemType::L1) == 512);
    CHECK(kilobytes(CoreMemType::L0_C) == 256);
    CHECK(kilobytes(CoreMemType::UB) == 248);
    platform.ReserveLocalMemory(ReservedSize::RESERVED_SIZE_32K);
    CHECK(kilobytes(CoreMemType::UB) == 216);
    CHECK(platform.CalcTschNumBlocks(7, 32, 64) == 4);
    CHECK(platform.CalcTschNumBlocks(7, 0, 64) == 7);
    CHECK(platform.CalcTschNumBlocks(65, 32, 64) == 0);
}

TEST_CASE("the bounds-checked functions stay inside the room that they are given") {
    char text[8] = "abcdefg";
    CHECK(memset_s(text, 2, 'x', 5) == ERANGE_AND_RESET);
    CHECK(std::string(text) == "xxcdefg");
    CHECK(memcpy_s(text, 2, "123", 3) == ERANGE_AND_RESET);
    CHECK(std::string(text, 3) == std::string("\0\0c", 3));
    CHECK(memcpy_s(text, 4, text + 1, 3) == EOVERLAP_AND_RESET);
    CHECK(strcpy_s(text, 4, "1234") == ERANGE_AND_RESET);
    CHECK(strcpy_s(text, 4, "12") == EOK);
    CHECK(strcat_s(text, 4, "3") == EOK);
    CHECK(std::string(text) == "123");
    CHECK(sprintf_s(text, 4, "%d", 1234) == -1);
    CHECK(snprintf_s(text, 4, 2, "%d", 789) == -1);
    CHECK(std::string(text) == "78");
    CHECK(sprintf_s(text, 4, "%d", 456) == 3);
}
