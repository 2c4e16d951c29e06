// Follows bytes through squeezes, prefix counts and histograms.
#include "isa/vector/flows/counting_flows.h"

#include "isa/formats/types.h"
#include "isa/vector/flows/flow_builder.h"

namespace davsim::isa {
namespace {

using enum Port;
using enum Flow::Kind;

class Finder : FlowBuilder {
public:
    Finder(const Call& call, bool any_mask, Flows& flows) : FlowBuilder(call, any_mask, flows) {}

    void find() {
        switch (call_.instruction->op) {
            case VectorOp::Vsqz: return squeeze();
            case VectorOp::Vusqz: return count_before();
            default: return histogram();
        }
    }

private:
    // The lanes of the result from `first` on depend on `count` mask bits from `lane` on.
    void add_mask(uint32_t first, uint32_t lane, uint32_t count) {
        add(repeated(Result, kRegisterBytes - first * width_, first * width_), mask_bits(width_, lane * width_), count,
            Mix);
    }

    // The mask says where elements go, so it steers like indices.
    void squeeze() {
        flows_.steering |= bit_of(Mask);
        uint32_t kept = 0;
        for (uint32_t lane = 0; lane < lanes_; ++lane) {
            if (is_set(mask_bits(width_), lane))
                add_indexed(packed(Result, width_, kept++ * width_), packed(A, width_, lane * width_));
        }
        // With MODE_STORED every bit has a say in how much of the result vstur stores.
        if (call_.instruction->variant != 0) return add_mask(0, 0, lanes_);
        for (uint32_t lane = 0, start = 0, place = 0; lane < lanes_; ++lane) {
            if (lane + 1 < lanes_ && !is_set(mask_bits(width_), lane)) continue;
            add_mask(place++, start, lane + 1 - start);
            start = lane + 1;
        }
    }

    void count_before() {
        for (uint32_t lane = 0; lane + 1 < lanes_; ++lane) add_mask(lane + 1, lane, 1);
    }

    void histogram() {
        const Elements bins = repeated(Result, kRegisterBytes);
        add_where(true, mask_bits(1), bins, packed(A, 1), kRegisterBytes, Mix);
        add(bins, mask_bits(1), kRegisterBytes, Mix);
        add(packed(Result, width_), packed(C, width_), lanes_, Mix);
    }

    const uint32_t width_ = bytes_of(call_.instruction->type);
    const uint32_t lanes_ = kRegisterBytes / width_;
};

}  // namespace

void add_counting_flows(const Call& call, bool any_mask, Flows& flows) { Finder(call, any_mask, flows).find(); }

}  // namespace davsim::isa
