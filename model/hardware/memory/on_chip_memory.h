// One memory of a cluster, such as a vector core's UB or the cube core's L1.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <systemc>
#include <vector>

#include "isa/vector/semantics/call.h"
#include "model/hardware/memory/copy_traffic.h"

namespace davsim::model {

class Ram : public virtual sc_core::sc_interface {
public:
    virtual uint32_t size() const = 0;
    // For the DataWorker, or for a caller that has let it catch up.
    virtual std::span<std::byte> bytes() = 0;
    virtual CopyTraffic& traffic() = 0;
};

class OnChipMemory final : public sc_core::sc_prim_channel, public Ram {
public:
    // A card leaves old data here. These bytes are NaN in most formats, so a kernel that relies on zeros goes wrong.
    static constexpr std::byte kUnwritten{0xFF};

    explicit OnChipMemory(const char* name) : sc_prim_channel(name) {}

    // Forgets all that it holds. Most launches use few memories, so the host's work waits for the first use.
    void reset(uint32_t size) {
        size_ = size;
        filled_ = false;
        traffic_.reset();
    }

    uint32_t size() const override { return size_; }

    std::span<std::byte> bytes() override {
        if (!filled_) storage_.resize((size_ + isa::kRegisterBytes - 1) / isa::kRegisterBytes);
        const std::span all = std::as_writable_bytes(std::span(storage_)).first(size_);
        if (!std::exchange(filled_, true)) std::ranges::fill(all, kUnwritten);
        return all;
    }

    CopyTraffic& traffic() override { return traffic_; }

private:
    uint32_t size_ = 0;
    bool filled_ = false;
    std::vector<isa::Register> storage_;  // for their alignment
    CopyTraffic traffic_;
};

}  // namespace davsim::model
