// What an operator prepares its tiling with, before it sees any shape.
#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"

namespace fe {
class PlatFormInfos;
}

namespace gert {

class TilingParseContext : public ExtendedKernelContext {
public:
    TilingParseContext(ComputeNodeInfo& node, fe::PlatFormInfos& platform, void* compile_info)
        : ExtendedKernelContext(node), platform_(&platform), compile_info_(compile_info) {}

    fe::PlatFormInfos* GetPlatformInfo() const { return platform_; }
    // What the compiler noted about the kernel. Only kernels in other languages than Ascend C leave notes.
    const char* GetCompiledJson() const { return "{}"; }

    template <typename T>
    T* GetCompiledInfo() {
        return static_cast<T*>(compile_info_);
    }

private:
    fe::PlatFormInfos* platform_;
    void* compile_info_;
};

}  // namespace gert
