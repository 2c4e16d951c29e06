// The lifetimes of contexts and streams.
#include "runtime/host/device/streams.h"

#include <fmt/core.h>

#include <utility>

#include "runtime/host/device/status.h"

namespace davsim::host {
namespace {

constexpr size_t kMostStreams = 1984;  // the Ascend 950's documented limit, which counts default streams

thread_local aclrtContext thread_context = nullptr;

}  // namespace

void Streams::retain_default_context() {
    if (default_references_ == 0) default_context_ = add_stream(nullptr);
    ++default_references_;
    thread_context = default_context_;
}

void Streams::release_default_context() {
    // A program that only created contexts of its own may still reset the device.
    if (default_references_ == 0) return;
    if (--default_references_ == 0) remove_context(std::exchange(default_context_, nullptr));
}

aclrtContext Streams::create_context() { return thread_context = add_stream(nullptr); }

void Streams::destroy_context(aclrtContext context) {
    require_context(context);
    if (context == default_context_) {
        throw CallError(ACL_ERROR_RT_PARAM_INVALID, "this is the default context, which only aclrtResetDevice ends");
    }
    remove_context(context);
    if (thread_context == context) thread_context = default_context_;
}

aclrtContext Streams::current_context() const {
    if (is_context(thread_context)) return thread_context;
    throw CallError(ACL_ERROR_RT_CONTEXT_NULL, thread_context
                                                   ? "this thread's context has been destroyed, or its device reset"
                                                   : "this thread has no context; call aclrtSetDevice first");
}

void Streams::set_current_context(aclrtContext context) {
    require_context(context);
    thread_context = context;
}

aclrtStream Streams::create_stream() { return add_stream(current_context()); }

void Streams::destroy_stream(aclrtStream stream) {
    require_pointer(stream, "the stream");
    if (streams_.at(resolve(stream)).context != current_context() || is_context(stream)) {
        throw CallError(ACL_ERROR_RT_STREAM_CONTEXT, "the stream was not created in the current context");
    }
    closing_(stream);
    streams_.erase(stream);
}

aclrtStream Streams::resolve(aclrtStream stream) const {
    if (!stream) return current_context();
    if (streams_.contains(stream)) return stream;
    throw CallError(ACL_ERROR_RT_STREAM_CONTEXT, fmt::format("stream {} was destroyed or never created", stream));
}

void Streams::add_failure(aclrtStream stream, Failure failure) {
    std::optional<Failure>& first = streams_.at(resolve(stream)).failure;
    if (!first) first = std::move(failure);
}

std::optional<Streams::Failure> Streams::take_failure(aclrtStream stream) {
    return std::exchange(streams_.at(resolve(stream)).failure, std::nullopt);
}

std::optional<Streams::Failure> Streams::take_any_failure() {
    std::optional<Failure> first;
    for (auto& [handle, stream] : streams_) {
        if (!first) first = stream.failure;
        stream.failure.reset();
    }
    return first;
}

aclrtStream Streams::add_stream(aclrtContext context) {
    if (streams_.size() == kMostStreams) {
        throw CallError(ACL_ERROR_RT_NO_STREAM_RESOURCE, fmt::format("all {} streams are in use", kMostStreams));
    }
    auto* handle = reinterpret_cast<aclrtStream>(last_handle_ += 16);
    streams_.emplace(handle, Stream{context ? context : handle, std::nullopt});
    return handle;
}

bool Streams::is_context(aclrtContext context) const {
    const auto found = streams_.find(context);
    return found != streams_.end() && found->second.context == context;
}

void Streams::require_context(aclrtContext context) const {
    require_pointer(context, "the context");
    if (is_context(context)) return;
    throw CallError(ACL_ERROR_RT_CONTEXT_NULL, fmt::format("context {} was destroyed or never created", context));
}

void Streams::remove_context(aclrtContext context) {
    for (const auto& [handle, stream] : streams_) {
        if (stream.context == context) closing_(handle);
    }
    std::erase_if(streams_, [&](const auto& entry) { return entry.second.context == context; });
}

}  // namespace davsim::host
