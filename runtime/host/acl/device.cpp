// ACL's calls for initialisation, devices, contexts and streams.
#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "acl/acl_rt.h"
#include "runtime/host/device/device.h"
#include "runtime/rt.h"

using namespace davsim::host;

namespace {

enum class Phase { Fresh, Initialised, Finalised };
std::atomic<Phase> phase = Phase::Fresh;

// Of all that the file of aclInit may say, only this changes what a kernel does.
std::optional<uint32_t> thread_stack_in(const char* file) {
    std::ifstream stream(file);
    const std::string text =
        std::filesystem::is_regular_file(file) ? std::string(std::istreambuf_iterator(stream), {}) : "";
    const auto config = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
    const nlohmann::json::json_pointer key("/StackSize/simt_stack_size");
    if (!config.is_object() || !config.contains(key)) return std::nullopt;
    if (config[key].is_number_unsigned() && config[key] <= UINT32_MAX) return config[key].get<uint32_t>();
    throw CallError(ACL_ERROR_INVALID_PARAM,
                    fmt::format("simt_stack_size in '{}' must be a number of bytes, not {}", file, config[key].dump()));
}

void release_memory_if_unused(Device& device) {
    if (device.streams.has_contexts()) return;
    device.release_all();
    device.events.live.clear();
    device.graphs.clear();
}

// A kernel's failure has been shown as a finding already, so it gets no warning here.
template <typename Take>
aclError synchronize(std::string_view name, const Take& take) {
    std::optional<Streams::Failure> failure;
    const aclError status = device_call(name, [&](Device& device) { failure = take(device); });
    return failure ? remember(name, failure->status, failure->reason) : status;
}

}  // namespace

// ACL lets programs ignore a repeated initialisation or finalisation, so neither is worth a warning.
aclError aclInit(const char* config_path) {
    const aclError status = device_call(__func__, [&](Device& device) {
        const bool has_file = config_path && *config_path != '\0';
        if (has_file && access(config_path, R_OK) != 0) {
            throw CallError(ACL_ERROR_INVALID_FILE,
                            fmt::format("cannot read '{}': {}", config_path, std::strerror(errno)));
        }
        if (phase != Phase::Initialised)
            device.thread_stack_bytes = has_file ? thread_stack_in(config_path) : std::nullopt;
    });
    if (status != ACL_SUCCESS || phase.exchange(Phase::Initialised) != Phase::Initialised) return status;
    return remember(__func__, ACL_ERROR_REPEAT_INITIALIZE, "ACL is initialised already");
}

aclError aclFinalize() {
    device_call(__func__, [](Device& device) { device.scheduler.finish_all(); });
    if (phase.exchange(Phase::Finalised) != Phase::Finalised) return ACL_SUCCESS;
    return remember(__func__, ACL_ERROR_REPEAT_FINALIZE, "ACL is finalised already");
}

aclError aclrtGetDeviceCount(uint32_t* count) {
    return device_call(__func__, [&](Device&) {
        require_pointer(count, "the place for the count");
        *count = 1;
    });
}

aclError aclrtSetDevice(int32_t device) {
    return device_call(__func__, [&](Device& state) {
        require_device(device);
        state.streams.retain_default_context();
    });
}

aclError aclrtResetDevice(int32_t device) {
    return device_call(__func__, [&](Device& state) {
        require_device(device);
        state.streams.release_default_context();
        release_memory_if_unused(state);
    });
}

aclError aclrtGetDevice(int32_t* device) {
    return device_call(__func__, [&](Device& state) {
        require_pointer(device, "the place for the device");
        state.streams.require_current_context();
        *device = 0;
    });
}

aclError aclrtSynchronizeDevice() {
    return synchronize(__func__, [](Device& device) {
        device.streams.require_current_context();
        device.graphs.refuse_to_wait(nullptr);
        require_finished(device.scheduler.finish_all());
        device.host_checks.host_waited_for_all();
        return device.streams.take_any_failure();
    });
}

aclError aclrtCreateContext(aclrtContext* context, int32_t device) {
    return device_call(__func__, [&](Device& state) {
        require_pointer(context, "the place for the context");
        require_device(device);
        *context = state.streams.create_context();
    });
}

aclError aclrtDestroyContext(aclrtContext context) {
    return device_call(__func__, [&](Device& device) {
        device.streams.destroy_context(context);
        release_memory_if_unused(device);
    });
}

aclError aclrtSetCurrentContext(aclrtContext context) {
    return device_call(__func__, [&](Device& device) { device.streams.set_current_context(context); });
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
    return device_call(__func__, [&](Device& device) {
        require_pointer(context, "the place for the context");
        *context = device.streams.current_context();
    });
}

aclError aclrtCreateStream(aclrtStream* stream) {
    return device_call(__func__, [&](Device& device) {
        require_pointer(stream, "the place for the stream");
        *stream = device.streams.create_stream();
    });
}

aclError aclrtDestroyStream(aclrtStream stream) {
    return device_call(__func__, [&](Device& device) { device.streams.destroy_stream(stream); });
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
    return synchronize(__func__, [&](Device& device) {
        device.graphs.refuse_to_wait(device.streams.resolve(stream));
        require_finished(device.wait_for(device.streams.resolve(stream)));
        return device.streams.take_failure(stream);
    });
}

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t /*priority*/, uint32_t /*flags*/) {
    return aclrtCreateStream(stream);
}

aclError aclrtDestroyStreamForce(aclrtStream stream) { return aclrtDestroyStream(stream); }

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t /*milliseconds*/) {
    return aclrtSynchronizeStream(stream);
}

aclError aclrtSynchronizeDeviceWithTimeout(int32_t /*milliseconds*/) { return aclrtSynchronizeDevice(); }

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
    return device_call(__func__, [&](Device& device) {
        require_pointer(status, "the place for the status");
        device.graphs.refuse_to_wait(device.streams.resolve(stream));
        // The chip runs only while the host waits, so a program that polls must be taken to wait.
        const bool finished = device.wait_for(device.streams.resolve(stream));
        *status = finished ? ACL_STREAM_STATUS_COMPLETE : ACL_STREAM_STATUS_NOT_READY;
    });
}

rtError_t rtSetDevice(int32_t device) { return aclrtSetDevice(device); }

rtError_t rtStreamCreate(rtStream_t* stream, int32_t /*priority*/) { return aclrtCreateStream(stream); }

rtError_t rtStreamDestroy(rtStream_t stream) { return aclrtDestroyStream(stream); }

rtError_t rtStreamSynchronize(rtStream_t stream) { return aclrtSynchronizeStream(stream); }

// Programs for several chips ask and go on, so these two are not worth a warning.
aclError aclrtGetHardwareSyncAddr(void** /*address*/) {
    return remember(__func__, ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the Ascend 950 needs no address to synchronise cores");
}

rtError_t rtGetC2cCtrlAddr(uint64_t* /*address*/, uint32_t* /*bytes*/) {
    return remember(__func__, ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the Ascend 950 needs no FFTS base address");
}
