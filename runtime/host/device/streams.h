// Contexts and their streams. A stream holds the failure that it has to report, and Scheduler has its work.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "acl/acl_base.h"

namespace davsim::host {

// Methods throw CallError for a handle that is not live, or if they need a current context and there is none.
class Streams {
public:
    struct Failure {
        aclError status;
        std::string reason;
    };

    // `closing` is called with each stream just before it goes.
    explicit Streams(std::function<void(aclrtStream)> closing) : closing_(std::move(closing)) {}

    void retain_default_context();
    void release_default_context();
    aclrtContext create_context();
    void destroy_context(aclrtContext context);
    bool has_contexts() const { return !streams_.empty(); }

    // The calling thread's.
    aclrtContext current_context() const;
    void set_current_context(aclrtContext context);
    void require_current_context() const { current_context(); }

    aclrtStream create_stream();
    void destroy_stream(aclrtStream stream);
    // The stream that a handle stands for: null means the current context's default stream.
    aclrtStream resolve(aclrtStream stream) const;
    bool is_live(aclrtStream stream) const { return streams_.contains(stream); }

    // A stream keeps its first failure until that is taken.
    void add_failure(aclrtStream stream, Failure failure);
    std::optional<Failure> take_failure(aclrtStream stream);
    // Clears every stream, and returns the failure of the oldest one that had any.
    std::optional<Failure> take_any_failure();

private:
    struct Stream {
        aclrtContext context;
        std::optional<Failure> failure;
    };

    // With a null `context`, the stream is the default one of a new context, and shares its handle with it.
    aclrtStream add_stream(aclrtContext context);
    bool is_context(aclrtContext context) const;
    void require_context(aclrtContext context) const;
    void remove_context(aclrtContext context);

    std::function<void(aclrtStream)> closing_;
    std::map<aclrtStream, Stream> streams_;
    uintptr_t last_handle_ = 0x5000;  // handles are never reused, so a stale one is always recognised
    aclrtContext default_context_ = nullptr;
    uint64_t default_references_ = 0;
};

}  // namespace davsim::host
