// Times a launch beside plain C++ that computes the same, and prints one row.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "examples/support/device.h"

namespace benchmark {

class Measurement {
public:
    explicit Measurement(bool compares) : compares_(compares) {}

    // This comes before the host copies anything back, so that the peak of memory is the simulation's.
    void simulate(const std::function<void()>& launch);
    void run_natively(const std::function<void()>& loop);

    // Each value may be off by `tolerance` times the expected one.
    template <typename T>
    void compare(const std::vector<T>& got, const std::vector<T>& expected, double tolerance = 0) {
        const auto is_close = [&](double one, double other) {
            return std::abs(one - other) <= tolerance * std::abs(other);
        };
        differs_ |= compares_ && !std::equal(got.begin(), got.end(), expected.begin(), expected.end(), is_close);
    }

    // Returns the program's exit status.
    int report() const;

private:
    bool compares_;
    bool differs_ = false;
    double simulated_seconds_ = 0;
    double native_seconds_ = 0;
    size_t gm_bytes_ = 0;
    size_t peak_bytes_ = 0;
};

// The same numbers on every run, with no pattern that a cache or a branch predictor could learn.
inline uint32_t scattered(size_t index) { return (index * 0x9E3779B97F4A7C15 ^ index >> 7) * 0xBF58476D1CE4E5B9 >> 40; }

// An array in GM that is filled a piece at a time, so that the host never holds it whole.
template <typename T>
class Input : public example::DeviceArray<T> {
public:
    template <typename Element>
    Input(size_t count, Element element) : example::DeviceArray<T>(count) {
        std::vector<T> piece(1 << 16);
        for (size_t first = 0; first < count; first += piece.size()) {
            piece.resize(std::min(piece.size(), count - first));
            for (size_t at = 0; at < piece.size(); ++at) piece[at] = element(scattered(first + at));
            const size_t bytes = piece.size() * sizeof(T);
            example::check(aclrtMemcpy(this->data() + first, bytes, piece.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE),
                           "aclrtMemcpy");
        }
    }
};

// `scale` multiplies a workload's data.
void add(Measurement& measurement, uint32_t scale);
void silu(Measurement& measurement, uint32_t scale);
void distinct(Measurement& measurement, uint32_t scale);
void mx_quant(Measurement& measurement, uint32_t scale);
void matmul(Measurement& measurement, uint32_t scale);
void grouped_matmul(Measurement& measurement, uint32_t scale);
void gather(Measurement& measurement, uint32_t scale);
void attention(Measurement& measurement, uint32_t scale);
void columns(Measurement& measurement, uint32_t scale);
void scalar_loop(Measurement& measurement, uint32_t scale);
// Launches once and measures nothing, since it is the whole process that is timed.
void one_tile();

}  // namespace benchmark
