// The ACL calls, and the status with which each refuses misuse.
#include "acl/acl.h"

#include <array>
#include <catch2/catch.hpp>
#include <cmath>
#include <cstdlib>
#include <thread>

#include "runtime/rt.h"

using Catch::Contains;

namespace {

// A refused copy or free is otherwise an error, which would be this program's exit status.
const int kChecksOff = setenv("DAVSIM_CHECKS", "off", 1);

using Bytes = std::array<uint8_t, 64>;

// Device 0, with a device buffer and a pinned one of 64 bytes each.
struct Session {
    Session() {
        REQUIRE(aclrtSetDevice(0) == ACL_SUCCESS);
        REQUIRE(aclrtMalloc(reinterpret_cast<void**>(&device), 64, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_SUCCESS);
        REQUIRE(aclrtMallocHost(reinterpret_cast<void**>(&pinned), 64) == ACL_SUCCESS);
        aclGetRecentErrMsg();
    }
    ~Session() {
        aclrtFreeHost(pinned);
        aclrtResetDevice(0);
    }

    Bytes read_device() const {
        Bytes bytes{};
        REQUIRE(aclrtMemcpy(bytes.data(), 64, device, 64, ACL_MEMCPY_DEVICE_TO_HOST) == ACL_SUCCESS);
        return bytes;
    }

    uint8_t* device = nullptr;
    uint8_t* pinned = nullptr;
    Bytes pageable = {1, 2, 3};
};

}  // namespace

TEST_CASE("initialisation may be repeated in turn with finalisation") {
    CHECK(aclInit("/no/such/acl.json") == ACL_ERROR_INVALID_FILE);
    for (const char* config : {static_cast<const char*>(nullptr), ""}) {
        CHECK(aclInit(config) == ACL_SUCCESS);
        CHECK(aclInit(config) == ACL_ERROR_REPEAT_INITIALIZE);
        CHECK(aclFinalize() == ACL_SUCCESS);
        CHECK(aclFinalize() == ACL_ERROR_REPEAT_FINALIZE);
    }
}

TEST_CASE("there is one device") {
    uint32_t count = 0;
    CHECK(aclrtGetDeviceCount(&count) == ACL_SUCCESS);
    CHECK(count == 1);
    aclrtContext context = nullptr;
    for (const int32_t id : {-1, 1}) {
        CHECK(aclrtSetDevice(id) == ACL_ERROR_RT_INVALID_DEVICEID);
        CHECK(aclrtResetDevice(id) == ACL_ERROR_RT_INVALID_DEVICEID);
        CHECK(aclrtCreateContext(&context, id) == ACL_ERROR_RT_INVALID_DEVICEID);
    }
}

TEST_CASE("work needs a context") {
    void* out = nullptr;
    int32_t id = 0;
    Bytes bytes{};
    CHECK(aclrtMalloc(&out, 32, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_ERROR_RT_CONTEXT_NULL);
    CHECK(aclrtCreateStream(&out) == ACL_ERROR_RT_CONTEXT_NULL);
    CHECK(aclrtGetCurrentContext(&out) == ACL_ERROR_RT_CONTEXT_NULL);
    CHECK(aclrtGetDevice(&id) == ACL_ERROR_RT_CONTEXT_NULL);
    CHECK(aclrtMemcpy(bytes.data(), 4, &id, 4, ACL_MEMCPY_HOST_TO_HOST) == ACL_ERROR_RT_CONTEXT_NULL);
    CHECK(aclrtSynchronizeStream(nullptr) == ACL_ERROR_RT_CONTEXT_NULL);
    CHECK(aclrtSynchronizeDevice() == ACL_ERROR_RT_CONTEXT_NULL);
}

TEST_CASE_METHOD(Session, "the last reset releases the default context, its streams and the memory") {
    aclrtStream stream = nullptr;
    REQUIRE(rtSetDevice(0) == RT_ERROR_NONE);
    REQUIRE(rtStreamCreate(&stream, 0) == RT_ERROR_NONE);
    CHECK(aclrtResetDevice(0) == ACL_SUCCESS);
    CHECK(aclrtSynchronizeStream(stream) == ACL_SUCCESS);
    CHECK(aclrtMemset(device, 64, 0, 64) == ACL_SUCCESS);

    CHECK(aclrtResetDevice(0) == ACL_SUCCESS);
    CHECK(aclrtSynchronizeDevice() == ACL_ERROR_RT_CONTEXT_NULL);
    REQUIRE(aclrtSetDevice(0) == ACL_SUCCESS);
    CHECK(rtStreamDestroy(stream) == ACL_ERROR_RT_STREAM_CONTEXT);
    CHECK(aclrtFree(device) == ACL_ERROR_RT_PARAM_INVALID);
}

TEST_CASE_METHOD(Session, "streams belong to the context that made them") {
    aclrtContext first = nullptr;
    aclrtContext second = nullptr;
    aclrtStream stream = nullptr;
    REQUIRE(aclrtGetCurrentContext(&first) == ACL_SUCCESS);
    REQUIRE(aclrtCreateStream(&stream) == ACL_SUCCESS);
    REQUIRE(aclrtCreateContext(&second, 0) == ACL_SUCCESS);
    CHECK(aclrtDestroyStream(stream) == ACL_ERROR_RT_STREAM_CONTEXT);
    CHECK(aclrtSetCurrentContext(first) == ACL_SUCCESS);
    CHECK(aclrtDestroyStream(stream) == ACL_SUCCESS);
    CHECK(aclrtDestroyStream(stream) == ACL_ERROR_RT_STREAM_CONTEXT);
    CHECK(aclrtSynchronizeStream(stream) == ACL_ERROR_RT_STREAM_CONTEXT);
    CHECK(aclrtMemcpyAsync(device, 64, pinned, 64, ACL_MEMCPY_HOST_TO_DEVICE, stream) == ACL_ERROR_RT_STREAM_CONTEXT);

    CHECK(aclrtDestroyContext(first) == ACL_ERROR_RT_PARAM_INVALID);
    CHECK(aclrtDestroyContext(second) == ACL_SUCCESS);
    CHECK(aclrtDestroyContext(second) == ACL_ERROR_RT_CONTEXT_NULL);
    CHECK(aclrtSetCurrentContext(second) == ACL_ERROR_RT_CONTEXT_NULL);
}

TEST_CASE_METHOD(Session, "a device has 1984 streams, the default one among them") {
    aclrtStream stream = nullptr;
    int created = 0;
    while (created < 5000 && aclrtCreateStream(&stream) == ACL_SUCCESS) ++created;
    CHECK(created == 1983);
    CHECK(aclrtCreateStream(&stream) == ACL_ERROR_RT_NO_STREAM_RESOURCE);
}

TEST_CASE_METHOD(Session, "each thread has its own current context and its own messages") {
    aclError before = ACL_SUCCESS;
    aclError after = ACL_ERROR_FAILURE;
    std::thread([&] {
        before = aclrtMemset(device, 64, 7, 64);
        aclrtSetDevice(0);
        after = aclrtMemset(device, 64, 9, 1);
        aclrtResetDevice(0);
    }).join();
    CHECK(before == ACL_ERROR_RT_CONTEXT_NULL);
    CHECK(after == ACL_SUCCESS);
    CHECK(read_device()[0] == 9);
    CHECK(aclGetRecentErrMsg() == nullptr);
}

TEST_CASE_METHOD(Session, "messages come newest first, once, and stay bounded") {
    aclrtSetDevice(5);
    aclrtFree(nullptr);
    CHECK_THAT(aclGetRecentErrMsg(), Catch::StartsWith("aclrtFree failed with status 100000") && Contains("device 5"));
    CHECK(aclGetRecentErrMsg() == nullptr);

    for (int32_t id = 1; id <= 1000; ++id) aclrtSetDevice(id);
    CHECK_THAT(aclGetRecentErrMsg(), Contains("device 1000;") && !Contains("device 1;") && Catch::EndsWith("device 0"));
}

TEST_CASE_METHOD(Session, "null pointers and empty allocations are refused") {
    void* out = nullptr;
    CHECK(aclrtMalloc(nullptr, 32, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_ERROR_INVALID_PARAM);
    CHECK(aclrtMalloc(&out, 0, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_ERROR_INVALID_PARAM);
    CHECK(aclrtMallocHost(nullptr, 32) == ACL_ERROR_INVALID_PARAM);
    CHECK(aclrtMallocHost(&out, 0) == ACL_ERROR_INVALID_PARAM);
    CHECK(aclrtFree(nullptr) == ACL_ERROR_INVALID_PARAM);
    CHECK(aclrtFreeHost(nullptr) == ACL_ERROR_INVALID_PARAM);
    CHECK(aclrtMemcpy(nullptr, 8, pinned, 8, ACL_MEMCPY_HOST_TO_DEVICE) == ACL_ERROR_INVALID_PARAM);
    CHECK(aclrtMemcpy(device, 8, nullptr, 8, ACL_MEMCPY_HOST_TO_DEVICE) == ACL_ERROR_INVALID_PARAM);
    CHECK(aclrtMemset(nullptr, 8, 0, 8) == ACL_ERROR_INVALID_PARAM);
    CHECK(aclrtGetDeviceCount(nullptr) == ACL_ERROR_INVALID_PARAM);
    CHECK(aclrtCreateContext(nullptr, 0) == ACL_ERROR_INVALID_PARAM);
    CHECK(aclrtDestroyContext(nullptr) == ACL_ERROR_INVALID_PARAM);
    CHECK(aclrtCreateStream(nullptr) == ACL_ERROR_INVALID_PARAM);
    CHECK(aclrtDestroyStream(nullptr) == ACL_ERROR_INVALID_PARAM);
    CHECK(aclrtMemcpy(nullptr, 0, nullptr, 0, ACL_MEMCPY_HOST_TO_DEVICE) == ACL_SUCCESS);
}

TEST_CASE_METHOD(Session, "allocations are aligned, limited, and freed once by the matching call") {
    CHECK(reinterpret_cast<uintptr_t>(device) % 64 == 0);
    CHECK(reinterpret_cast<uintptr_t>(pinned) % 64 == 0);
    void* out = nullptr;
    CHECK(aclrtMalloc(&out, SIZE_MAX, ACL_MEM_MALLOC_HUGE_ONLY) == ACL_ERROR_RT_MEMORY_ALLOCATION);
    CHECK(aclrtFree(pinned) == ACL_ERROR_RT_PARAM_INVALID);
    CHECK(aclrtFree(device + 32) == ACL_ERROR_RT_PARAM_INVALID);
    CHECK(aclrtFreeHost(device) == ACL_ERROR_RT_PARAM_INVALID);
    CHECK(aclrtFreeHost(pageable.data()) == ACL_ERROR_RT_PARAM_INVALID);
    CHECK(aclrtFree(device) == ACL_SUCCESS);
    CHECK(aclrtFree(device) == ACL_ERROR_RT_PARAM_INVALID);
}

TEST_CASE_METHOD(Session, "copies and fills move exactly their bytes") {
    CHECK(aclrtMemset(device, 64, 0, 64) == ACL_SUCCESS);
    CHECK(aclrtMemcpy(pinned, 64, pageable.data(), 64, ACL_MEMCPY_HOST_TO_HOST) == ACL_SUCCESS);
    CHECK(aclrtMemcpyAsync(device, 64, pinned, 2, ACL_MEMCPY_HOST_TO_DEVICE, nullptr) == ACL_SUCCESS);
    CHECK(aclrtMemcpy(device + 3, 61, device, 2, ACL_MEMCPY_DEVICE_TO_DEVICE) == ACL_SUCCESS);
    CHECK(aclrtMemset(device + 6, 58, 0x1A5, 2) == ACL_SUCCESS);
    CHECK(aclrtSynchronizeStream(nullptr) == ACL_SUCCESS);
    CHECK(read_device() == Bytes{1, 2, 0, 1, 2, 0, 0xA5, 0xA5});
}

TEST_CASE_METHOD(Session, "the kind of a copy binds only on a stream") {
    CHECK(aclrtMemcpyAsync(device, 64, pinned, 64, ACL_MEMCPY_DEVICE_TO_HOST, nullptr) == ACL_ERROR_RT_PARAM_INVALID);
    CHECK(aclrtMemcpyAsync(pinned, 64, pageable.data(), 64, ACL_MEMCPY_HOST_TO_HOST, nullptr) ==
          ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
    CHECK(aclrtMemcpy(device, 64, pageable.data(), 64, ACL_MEMCPY_DEVICE_TO_HOST) == ACL_SUCCESS);
    CHECK(read_device() == pageable);
}

TEST_CASE_METHOD(Session, "a range that leaves its allocation is refused, and nothing is written") {
    REQUIRE(aclrtMemset(device, 64, 0, 64) == ACL_SUCCESS);
    CHECK(aclrtMemcpy(device, 8, pageable.data(), 9, ACL_MEMCPY_HOST_TO_DEVICE) == ACL_ERROR_RT_PARAM_INVALID);
    CHECK(aclrtMemcpy(device + 1, 64, pageable.data(), 64, ACL_MEMCPY_HOST_TO_DEVICE) == ACL_ERROR_RT_PARAM_INVALID);
    CHECK_THAT(aclGetRecentErrMsg(), Contains("64 bytes from offset 1") && Contains("device allocation of 64 bytes"));
    CHECK(aclrtMemcpy(device, 64, pinned + 1, 64, ACL_MEMCPY_HOST_TO_DEVICE) == ACL_ERROR_RT_PARAM_INVALID);
    CHECK(aclrtMemcpy(pinned, 64, device + 1, 64, ACL_MEMCPY_DEVICE_TO_HOST) == ACL_ERROR_RT_PARAM_INVALID);
    CHECK(aclrtMemset(device, 8, 1, 9) == ACL_ERROR_RT_PARAM_INVALID);
    CHECK(aclrtMemset(device + 1, SIZE_MAX, 1, SIZE_MAX) == ACL_ERROR_RT_PARAM_INVALID);
    CHECK(aclrtMemset(pageable.data(), 64, 1, 64) == ACL_ERROR_RT_PARAM_INVALID);
    CHECK(read_device() == Bytes{});
}

TEST_CASE_METHOD(Session, "freed and wild addresses are refused without a crash") {
    void* freed = nullptr;
    REQUIRE(aclrtMalloc(&freed, 1 << 20, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_SUCCESS);
    REQUIRE(aclrtFree(freed) == ACL_SUCCESS);
    for (void* address : {freed, static_cast<void*>(device + 64), reinterpret_cast<void*>(0x100)}) {
        CHECK(aclrtMemcpy(address, 8, pinned, 8, ACL_MEMCPY_HOST_TO_DEVICE) == ACL_ERROR_RT_PARAM_INVALID);
        CHECK(aclrtMemcpy(pinned, 8, address, 8, ACL_MEMCPY_DEVICE_TO_HOST) == ACL_ERROR_RT_PARAM_INVALID);
        CHECK(aclrtMemcpy(device, 8, address, 8, ACL_MEMCPY_DEVICE_TO_DEVICE) == ACL_ERROR_RT_PARAM_INVALID);
        CHECK(aclrtMemset(address, 8, 0, 8) == ACL_ERROR_RT_PARAM_INVALID);
    }
    CHECK(aclrtMemcpy(device, 8, reinterpret_cast<void*>(0x100), 8, ACL_MEMCPY_DEFAULT) == ACL_ERROR_RT_PARAM_INVALID);
}

TEST_CASE("half-precision helpers round to nearest even") {
    CHECK(aclFloat16ToFloat(0xC100) == -2.5F);
    CHECK(aclFloat16ToFloat(0x0001) == 0x1p-24F);
    CHECK(aclFloatToFloat16(1 + 0x1p-11F) == 0x3C00);
    CHECK(aclFloatToFloat16(1 + 0x3p-11F) == 0x3C02);
    CHECK(aclFloatToFloat16(65520.0F) == 0x7C00);
    CHECK(std::isnan(aclFloat16ToFloat(aclFloatToFloat16(NAN))));
}
