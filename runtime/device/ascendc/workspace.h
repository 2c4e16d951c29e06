// A kernel's workspace in GM: first the system's part, and then the user's.
#pragma once

#include <ascendc/require.h>

// A parameter marked __kfc_workspace__ sets it, as SetSysWorkspace does. Until then it is null.
__aicore__ inline GM_ADDR GetSysWorkSpacePtr() { return __get_kfc_workspace_addr(); }

namespace AscendC {

using ::GetSysWorkSpacePtr;

inline constexpr uint64_t RESERVED_WORKSPACE = 16 << 20;

// An operator's wrapper has set it already, and gives the entry only the user's part.
__aicore__ inline void SetSysWorkspace([[maybe_unused]] GM_ADDR workspace) {
#ifndef DAVSIM_OPERATOR_KERNEL
    __set_kfc_workspace_addr(workspace);
#endif
}
__aicore__ inline void SetSysWorkspaceForce(GM_ADDR workspace) { SetSysWorkspace(workspace); }

// As on a card, the system workspace decides and the argument does not.
__aicore__ inline GM_ADDR GetUserWorkspace(GM_ADDR /*workspace*/) {
    detail::require(GetSysWorkSpacePtr() != nullptr,
                    "GetUserWorkspace: there is no system workspace; mark the kernel's parameter __kfc_workspace__");
    return GetSysWorkSpacePtr() + RESERVED_WORKSPACE;
}

}  // namespace AscendC
