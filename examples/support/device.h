// The ACL calls that every host program makes, tied to the lifetimes of objects.
#pragma once

#include <acl/acl.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

namespace example {

inline void check(aclError status, const char* call) {
    if (status == ACL_SUCCESS) return;
    std::fprintf(stderr, "%s failed with ACL error %d\n", call, status);
    std::exit(EXIT_FAILURE);
}

// Device 0 and a stream on it.
class Device {
public:
    Device() {
        check(aclInit(nullptr), "aclInit");
        check(aclrtSetDevice(0), "aclrtSetDevice");
        check(aclrtCreateStream(&stream_), "aclrtCreateStream");
    }
    ~Device() {
        aclrtDestroyStream(stream_);
        aclrtResetDevice(0);
        aclFinalize();
    }
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    aclrtStream stream() const { return stream_; }
    void wait() const { check(aclrtSynchronizeStream(stream_), "aclrtSynchronizeStream"); }

private:
    aclrtStream stream_ = nullptr;
};

// An array in the device's global memory.
template <typename T>
class DeviceArray {
public:
    explicit DeviceArray(size_t count) : count_(count) {
        check(aclrtMalloc(&memory_, bytes(), ACL_MEM_MALLOC_HUGE_FIRST), "aclrtMalloc");
    }
    explicit DeviceArray(const std::vector<T>& values) : DeviceArray(values.size()) {
        check(aclrtMemcpy(memory_, bytes(), values.data(), bytes(), ACL_MEMCPY_HOST_TO_DEVICE), "aclrtMemcpy");
    }
    ~DeviceArray() { aclrtFree(memory_); }
    DeviceArray(const DeviceArray&) = delete;
    DeviceArray& operator=(const DeviceArray&) = delete;

    template <typename Element = T>
    Element* data() const {
        return static_cast<Element*>(memory_);
    }

    std::vector<T> read() const {
        std::vector<T> values(count_);
        check(aclrtMemcpy(values.data(), bytes(), memory_, bytes(), ACL_MEMCPY_DEVICE_TO_HOST), "aclrtMemcpy");
        return values;
    }

private:
    size_t bytes() const { return count_ * sizeof(T); }

    size_t count_;
    void* memory_ = nullptr;
};

}  // namespace example
