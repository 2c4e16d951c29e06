// What a tiling function reads and sets.
#pragma once

#include <cstdint>

#include "exe_graph/runtime/extended_kernel_context.h"
#include "exe_graph/runtime/stride.h"
#include "exe_graph/runtime/tiling_data.h"

namespace fe {
class PlatFormInfos;
}

namespace davsim::op {

// What a tiling is given besides the call, and what it decides.
struct TilingState {
    static constexpr size_t kMostWorkspaces = 16;

    gert::TilingData data;
    fe::PlatFormInfos* platform = nullptr;
    const void* compile_info = nullptr;
    int32_t deterministic_level = 0;

    uint64_t key = 0;
    uint32_t blocks = 0;
    uint32_t aicpu_blocks = 0;
    uint32_t schedule_mode = 0;
    uint32_t local_memory = 0;
    int32_t condition = 0;
    bool needs_atomic = false;
    size_t workspace_count = 0;
    size_t workspaces[kMostWorkspaces] = {};
};

}  // namespace davsim::op

namespace gert {

class TilingContext : public ExtendedKernelContext {
public:
    TilingContext(ComputeNodeInfo& node, davsim::op::TilingState& state)
        : ExtendedKernelContext(node), state_(&state) {}

    const StorageShape* GetInputShape(size_t index) const { return shape_of(input(index)); }
    const StorageShape* GetRequiredInputShape(size_t port) const { return GetInputShape(input_index(port)); }
    const StorageShape* GetOptionalInputShape(size_t port) const { return GetInputShape(input_index(port)); }
    const StorageShape* GetDynamicInputShape(size_t port, size_t place) const {
        return GetInputShape(input_index(port, place));
    }
    const StorageShape* GetOutputShape(size_t index) const {
        return GetComputeNodeInfo()->outputs.is_given(index) ? shape_of(output(index)) : nullptr;
    }

    // Every tensor is contiguous, and only a view has strides.
    bool InputIsView(size_t /*index*/) const { return false; }
    bool RequiredInputIsView(size_t /*port*/) const { return false; }
    bool OptionalInputIsView(size_t /*port*/) const { return false; }
    bool DynamicInputIsView(size_t /*port*/, size_t /*place*/) const { return false; }
    bool OutputIsView(size_t /*index*/) const { return false; }
    const Stride* GetInputStride(size_t /*index*/) const { return nullptr; }
    const Stride* GetRequiredInputStride(size_t /*port*/) const { return nullptr; }
    const Stride* GetOptionalInputStride(size_t /*port*/) const { return nullptr; }
    const Stride* GetDynamicInputStride(size_t /*port*/, size_t /*place*/) const { return nullptr; }
    const Stride* GetOutputStride(size_t /*index*/) const { return nullptr; }
    int64_t GetInputOffset(size_t /*index*/) const { return 0; }
    int64_t GetOutputOffset(size_t /*index*/) const { return 0; }

    fe::PlatFormInfos* GetPlatformInfo() const { return state_->platform; }
    int32_t GetDeterministic() const { return state_->deterministic_level > 0; }
    int32_t GetDeterministicLevel() const { return state_->deterministic_level; }

    // What the operator's TilingParse function filled in, or null if it has none.
    template <typename T = void>
    const T* GetCompileInfo() const {
        return static_cast<const T*>(state_->compile_info);
    }

    TilingData* GetRawTilingData() { return &state_->data; }

    // Makes a T all of the tiling data. Null if it does not fit.
    template <typename T>
    T* GetTilingData() {
        if (sizeof(T) > state_->data.GetCapacity()) return nullptr;
        state_->data.SetDataSize(sizeof(T));
        return static_cast<T*>(state_->data.GetData());
    }

    size_t GetWorkspaceNum() const { return state_->workspace_count; }
    // Sets the count of workspaces, and gives their sizes to be filled in.
    size_t* GetWorkspaceSizes(size_t count) {
        if (count > davsim::op::TilingState::kMostWorkspaces) return nullptr;
        state_->workspace_count = count;
        return state_->workspaces;
    }

    uint64_t GetTilingKey() const { return state_->key; }
    uint32_t GetSimdNumBlocks() const { return state_->blocks; }
    uint32_t GetBlockDim() const { return state_->blocks; }
    uint32_t GetAicpuNumBlocks() const { return state_->aicpu_blocks; }
    uint32_t GetAicpuBlockDim() const { return state_->aicpu_blocks; }
    uint32_t GetScheduleMode() const { return state_->schedule_mode; }
    uint32_t GetDynUBufSize() const { return state_->local_memory; }
    uint32_t GetLocalMemorySize() const { return state_->local_memory; }
    int32_t GetTilingCond() const { return state_->condition; }
    bool NeedAtomic() const { return state_->needs_atomic; }

    ge::graphStatus SetTilingKey(uint64_t key) { return set(state_->key, key); }
    ge::graphStatus SetSimdNumBlocks(uint32_t blocks) { return set(state_->blocks, blocks); }
    ge::graphStatus SetBlockDim(uint32_t blocks) { return SetSimdNumBlocks(blocks); }
    ge::graphStatus SetAicpuNumBlocks(uint32_t blocks) { return set(state_->aicpu_blocks, blocks); }
    ge::graphStatus SetAicpuBlockDim(uint32_t blocks) { return SetAicpuNumBlocks(blocks); }
    ge::graphStatus SetScheduleMode(uint32_t mode) { return set(state_->schedule_mode, mode); }
    ge::graphStatus SetDynUBufSize(uint32_t bytes) { return set(state_->local_memory, bytes); }
    ge::graphStatus SetLocalMemorySize(uint32_t bytes) { return SetDynUBufSize(bytes); }
    ge::graphStatus SetTilingCond(int32_t condition) { return set(state_->condition, condition); }
    ge::graphStatus SetNeedAtomic(bool needs) { return set(state_->needs_atomic, needs); }

private:
    static const StorageShape* shape_of(const Tensor* tensor) {
        return tensor == nullptr ? nullptr : &tensor->GetShape();
    }

    template <typename T>
    static ge::graphStatus set(T& place, T value) {
        place = value;
        return ge::GRAPH_SUCCESS;
    }

    davsim::op::TilingState* state_;
};

}  // namespace gert
