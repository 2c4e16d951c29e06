// Follows flows backwards: what an instruction must read to give the bytes that are wanted of it.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "model/observers/tracing/flow_shapes.h"
#include "model/observers/tracing/interned.h"

namespace davsim::model {

// Some bytes of a register, by the number that a NeedsCache has given them.
using ByteSet = uint32_t;
inline constexpr ByteSet kNoBytes = Interned<RegisterBytes>::kZeros;

// For the wanted bytes of an instruction's results, and for all that it stores.
struct Needs {
    std::array<ByteSet, 4> operands;  // by Port
    std::vector<ByteRange> loaded;
};

class NeedsCache {
public:
    explicit NeedsCache(const FlowShapes& shapes) : shapes_(shapes) {}

    // The answer lives as long as the cache.
    const Needs& of(uint32_t shape, ByteSet result, ByteSet second_result) {
        const Question question{shape, result, second_result};
        const bool is_latest = shape < latest_.size() && latest_[shape] != nullptr && latest_[shape]->first == question;
        return is_latest ? latest_[shape]->second : find_or_answer(question);
    }

    ByteSet both(ByteSet one, ByteSet other) {
        return one == kNoBytes || one == other ? other : other == kNoBytes ? one : unite(one, other);
    }

    size_t size() const { return answers_.size() + unions_.size(); }

private:
    struct Question {
        uint32_t shape;
        ByteSet result, second_result;

        auto operator<=>(const Question&) const = default;
    };

    const Needs& find_or_answer(const Question& question);
    Needs answer(const Question& question);
    ByteSet unite(ByteSet one, ByteSet other);

    const FlowShapes& shapes_;
    Interned<RegisterBytes> sets_;
    std::map<Question, Needs> answers_;
    std::vector<const std::pair<const Question, Needs>*> latest_;  // by shape
    std::map<std::pair<ByteSet, ByteSet>, ByteSet> unions_;
};

}  // namespace davsim::model
