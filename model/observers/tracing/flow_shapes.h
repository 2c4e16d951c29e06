// Keeps each distinct set of flows once, since the instructions of a loop repeat theirs, and follows them backwards.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "isa/vector/flows/flows.h"

namespace davsim::model {

struct ByteRange {
    uint32_t offset;
    uint32_t bytes;

    uint32_t end() const { return offset + bytes; }
};

// Ranges of UB count from the flows' base. They are sorted, and those that touch are joined.
struct FlowShape {
    std::vector<isa::Flow> flows;
    isa::Ports sources = 0;
    std::vector<ByteRange> loaded;
    std::vector<ByteRange> stored;
};

class FlowShapes {
public:
    uint32_t index_of(std::span<const isa::Flow> flows);
    const FlowShape& operator[](uint32_t index) const { return shapes_[index]; }

private:
    std::vector<FlowShape> shapes_;
    std::unordered_multimap<uint64_t, uint32_t> indices_;  // by hash
};

using RegisterBytes = std::bitset<isa::kRegisterBytes>;

// What an instruction must read to give the wanted bytes of its results, and all that it stores.
struct Needs {
    std::array<RegisterBytes, 4> operands;  // by Port
    std::vector<ByteRange> loaded;
};

class NeedsCache {
public:
    explicit NeedsCache(const FlowShapes& shapes) : shapes_(shapes) {}

    // The answer lives as long as the cache.
    const Needs& of(uint32_t shape, const RegisterBytes& result, const RegisterBytes& second_result);

private:
    struct Question {
        uint32_t shape;
        RegisterBytes result, second_result;

        bool operator==(const Question&) const = default;
    };
    struct Hash {
        size_t operator()(const Question& question) const;
    };

    const FlowShapes& shapes_;
    std::unordered_map<Question, Needs, Hash> answers_;
};

}  // namespace davsim::model
