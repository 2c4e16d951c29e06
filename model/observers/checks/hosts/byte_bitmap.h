// A bit for each byte of an allocation, for accesses that are too scattered to be kept by range.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>

namespace davsim::model {

class ByteBitmap {
public:
    // Pages of it that are never touched cost nothing.
    ByteBitmap(uint64_t address, uint64_t bytes)
        : address_(address),
          words_(static_cast<uint64_t*>(std::calloc(bytes / kBits + 1, sizeof(uint64_t))), std::free) {
        if (!words_) throw std::bad_alloc();
    }

    void add(uint64_t address, uint64_t bytes) {
        for (uint64_t offset = address - address_; bytes > 0;) {
            const uint64_t count = std::min(bytes, kBits - offset % kBits);
            words_[offset / kBits] |= ~uint64_t{0} >> (kBits - count) << offset % kBits;
            offset += count;
            bytes -= count;
        }
    }

    // Calls `visit(address, bytes)` for each run that starts in the range.
    template <typename Visit>
    void for_each_run(uint64_t begin, uint64_t end, Visit visit) const {
        end -= address_;
        for (uint64_t at = next(begin - address_, end, true); at < end;) {
            const uint64_t stop = next(at, end, false);
            visit(address_ + at, stop - at);
            at = next(stop, end, true);
        }
    }

private:
    static constexpr uint64_t kBits = 64;

    uint64_t next(uint64_t offset, uint64_t end, bool is_set) const {
        for (; offset < end; offset += kBits - offset % kBits) {
            const uint64_t word = (is_set ? words_[offset / kBits] : ~words_[offset / kBits]) >> offset % kBits;
            if (word != 0) return std::min(end, offset + std::countr_zero(word));
        }
        return end;
    }

    uint64_t address_;
    std::shared_ptr<uint64_t[]> words_;
};

}  // namespace davsim::model
