// A device and its buffers, for tests that launch kernels.
#pragma once

#include <acl/acl.h>

#include <catch2/catch.hpp>
#include <vector>

namespace davsim::test {

class Device {
public:
    Device() { REQUIRE(aclrtSetDevice(0) == ACL_SUCCESS); }
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device() { aclrtResetDevice(0); }

    template <typename T>
    T* upload(const std::vector<T>& values) {
        const size_t bytes = values.size() * sizeof(T);
        void* address = nullptr;
        REQUIRE(aclrtMalloc(&address, bytes, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_SUCCESS);
        REQUIRE(aclrtMemcpy(address, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE) == ACL_SUCCESS);
        return static_cast<T*>(address);
    }

    template <typename T>
    T* zeros(size_t count) {
        return upload(std::vector<T>(count));
    }

    // Fails the test if a launch before it did.
    template <typename T>
    std::vector<T> download(const T* address, size_t count) {
        REQUIRE(aclrtSynchronizeDevice() == ACL_SUCCESS);
        std::vector<T> values(count);
        const size_t bytes = count * sizeof(T);
        REQUIRE(aclrtMemcpy(values.data(), bytes, address, bytes, ACL_MEMCPY_DEVICE_TO_HOST) == ACL_SUCCESS);
        return values;
    }
};

}  // namespace davsim::test
