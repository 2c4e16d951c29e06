// What a block's scalar code has learnt from outside, in order.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

namespace davsim::model {

class BlockInputs {
public:
    // The source of what was not read from memory.
    static constexpr uint64_t kNoAddress = ~uint64_t{0};

    void add(uint64_t source, std::span<const std::byte> bytes) {
        for (size_t at = 0; at < bytes.size(); at += sizeof(uint64_t)) {
            Word word{source + at, 0, 1};
            std::memcpy(&word.bits, &bytes[at], std::min(sizeof(uint64_t), bytes.size() - at));
            if (!words_.empty() && words_.back().source == word.source && words_.back().bits == word.bits) {
                ++words_.back().repeats;
            } else {
                words_.push_back(word);
            }
        }
    }

    // False if the next input is from elsewhere, or there is none.
    bool take(uint64_t source, std::span<std::byte> bytes) {
        for (size_t at = 0; at < bytes.size(); at += sizeof(uint64_t)) {
            if (next_ == words_.size() || words_[next_].source != source + at) return false;
            std::memcpy(&bytes[at], &words_[next_].bits, std::min(sizeof(uint64_t), bytes.size() - at));
            if (--words_[next_].repeats == 0) ++next_;
        }
        return true;
    }

private:
    struct Word {
        uint64_t source, bits;
        uint64_t repeats;  // a loop that polls reads the same many times
    };

    std::vector<Word> words_;
    size_t next_ = 0;
};

}  // namespace davsim::model
