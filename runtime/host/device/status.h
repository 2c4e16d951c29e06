// How a call's failure becomes an ACL status and a message.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "acl/acl_base.h"

namespace davsim::host {

// The program used ACL wrongly, or asked for more than there is.
struct CallError : std::runtime_error {
    CallError(aclError error_status, const std::string& reason) : std::runtime_error(reason), status(error_status) {}

    aclError status;
};

// Keeps the reason for aclGetRecentErrMsg, and returns `status`.
aclError remember(std::string_view call, aclError status, std::string_view reason);
std::string describe_failure(std::string_view call, aclError status, std::string_view reason);

template <typename T>
void require_pointer(const T* pointer, const std::string& what) {
    if (!pointer) throw CallError(ACL_ERROR_INVALID_PARAM, what + " is null");
}

}  // namespace davsim::host
