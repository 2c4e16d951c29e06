// Runs tile operations on memory that a test has filled, and checks every byte of it afterwards.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "examples/support/float_format.h"

namespace pto_test {

// A bench's addresses below kGm are UB, and the rest are GM. Tests place operands in slots.
inline constexpr uint32_t kSlotBytes = 24 * 1024;
inline constexpr uint32_t kA = 0, kB = kSlotBytes, kC = 2 * kSlotBytes, kD = 3 * kSlotBytes, kE = 4 * kSlotBytes;
inline constexpr uint32_t kGm = 6 * kSlotBytes;

// A float if it has a format, and otherwise an integer.
struct ElementType {
    int bytes;
    const example::FloatFormat* format;
    bool is_signed;

    uint32_t encode(double value) const;  // integers wrap
    double decode(uint32_t code) const;
    double round(double value) const { return decode(encode(value)); }
};

// A matrix in the bench's memory. Steps are in elements.
struct Matrix {
    ElementType type;
    uint32_t address;
    uint32_t row_step;
    uint32_t col_step = 1;

    size_t at(size_t row, size_t col) const { return address + (row * row_step + col * col_step) * type.bytes; }
};

inline constexpr const char* kNoProblem = "no problem";

class Bench {
public:
    // All bytes start as 0xFF. That is NaN in every float format, so it shows if it leaks into a result.
    Bench();

    // Returns the value as the matrix holds it.
    double put(const Matrix& matrix, size_t row, size_t col, double value);

    // `launch` gets the memory on the device, and a stream.
    template <typename Launch>
    void run(Launch launch) {
        launch(upload(), stream());
        download();
    }

    // The element must be `value` rounded to its type, give or take `tolerance` times that.
    void expect(const Matrix& matrix, size_t row, size_t col, double value, double tolerance = 0);
    void allow_changes(size_t address, size_t bytes);

    // The first expectation that failed, the first change that nobody expected, or kNoProblem.
    std::string problem() const;

private:
    uint8_t* upload() const;
    void download();
    static void* stream();

    std::vector<uint8_t> before_;
    std::vector<uint8_t> after_;
    std::string first_problem_;
};

}  // namespace pto_test
