// The CRC-32 of zlib and Boost. Boost's takes a byte at a time, which is slower than making a trace.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace davsim::run {

class Crc32 {
public:
    void add(std::string_view bytes) {
        for (; bytes.size() >= kSlices; bytes.remove_prefix(kSlices)) {
            uint32_t next = 0;
            for (size_t at = kSlices; at-- > 0;) {
                const uint8_t carried = at < sizeof state_ ? state_ >> 8 * at : 0;
                next ^= kTables[kSlices - 1 - at][static_cast<uint8_t>(bytes[at]) ^ carried];
            }
            state_ = next;
        }
        for (const char byte : bytes) state_ = state_ >> 8 ^ kTables[0][static_cast<uint8_t>(byte ^ state_)];
    }

    uint32_t value() const { return ~state_; }

private:
    static constexpr size_t kSlices = 16;

    // Table n has the remainder of each byte with n zero bytes after it.
    static constexpr auto kTables = [] {
        constexpr uint32_t kPolynomial = 0xEDB88320;
        std::array<std::array<uint32_t, 256>, kSlices> tables{};
        for (uint32_t byte = 0; byte < 256; ++byte) {
            uint32_t remainder = byte;
            for (auto& table : tables) {
                for (int bit = 0; bit < 8; ++bit) remainder = remainder >> 1 ^ (remainder & 1) * kPolynomial;
                table[byte] = remainder;
            }
        }
        return tables;
    }();

    uint32_t state_ = UINT32_MAX;
};

}  // namespace davsim::run
