// Numbers in as few bytes as they need, for long logs of small steps.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace davsim::model {

// Signed LEB128: seven bits to a byte, and the eighth says that more follow.
class Varints {
public:
    void push_back(int64_t number) {
        for (; number < -kSign || number >= kSign; number >>= kBits) bytes_.push_back(number | kMoreFollow);
        bytes_.push_back(number & ~kMoreFollow);
    }

    // The first number is at 0, and the last ends here.
    size_t end() const { return bytes_.size(); }

    // Moves `at` on to the next.
    int64_t read(size_t& at) const {
        const uint8_t byte = bytes_[at++];
        if (byte < kMoreFollow) return (byte ^ kSign) - kSign;
        return read(at) * kMoreFollow + (byte - kMoreFollow);
    }

private:
    static constexpr int kBits = 7;
    static constexpr uint8_t kMoreFollow = 1 << kBits, kSign = kMoreFollow / 2;

    std::vector<uint8_t> bytes_;
};

}  // namespace davsim::model
