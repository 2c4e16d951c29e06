// Keeps each thread's recent error messages.
#include "runtime/host/device/status.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "acl/acl_rt.h"

namespace davsim::host {
namespace {

// Plain arrays, which stay usable in the destructors that run after a thread's own objects are gone.
using Text = std::array<char, 4096>;
thread_local Text unread;
thread_local Text handed_out;
thread_local aclError last_status = ACL_SUCCESS;

}  // namespace

std::string describe_failure(std::string_view call, aclError status, std::string_view reason) {
    return fmt::format("{} failed with status {}: {}", call, status, reason);
}

aclError remember(std::string_view call, aclError status, std::string_view reason) {
    std::string text = describe_failure(call, status, reason);
    if (unread[0] != '\0') text += fmt::format("\n{}", unread.data());
    // The oldest messages give way, a whole line at a time.
    if (text.size() >= unread.size()) text.resize(std::min(text.rfind('\n', unread.size() - 1), unread.size() - 1));
    unread[text.copy(unread.data(), text.size())] = '\0';
    return last_status = status;
}

}  // namespace davsim::host

const char* aclGetRecentErrMsg() {
    using namespace davsim::host;
    if (unread[0] == '\0') return nullptr;
    handed_out = unread;
    unread[0] = '\0';
    return handed_out.data();
}

aclError aclrtPeekAtLastError(aclrtLastErrLevel /*level*/) { return davsim::host::last_status; }

aclError aclrtGetLastError(aclrtLastErrLevel /*level*/) {
    return std::exchange(davsim::host::last_status, ACL_SUCCESS);
}
