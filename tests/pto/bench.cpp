// Moves a bench's memory to the device and back, and compares it with what a test expects.
#include "bench.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <sstream>

#include "examples/support/device.h"

namespace pto_test {
namespace {

constexpr size_t kBytes = 2 * size_t{kGm};

struct Session {
    example::Device device;
    example::DeviceArray<uint8_t> memory{kBytes};
};

Session& session() {
    static Session shared;
    return shared;
}

}  // namespace

uint32_t ElementType::encode(double value) const {
    if (format != nullptr) return format->encode(value);
    return static_cast<uint32_t>(static_cast<int64_t>(value) & ((int64_t{1} << 8 * bytes) - 1));
}

double ElementType::decode(uint32_t code) const {
    if (format != nullptr) return format->decode(code);
    const double span = std::ldexp(1, 8 * bytes);
    return is_signed && code >= span / 2 ? code - span : code;
}

Bench::Bench() : before_(kBytes, 0xFF) {}

double Bench::put(const Matrix& matrix, size_t row, size_t col, double value) {
    const uint32_t code = matrix.type.encode(value);
    std::memcpy(&before_.at(matrix.at(row, col)), &code, matrix.type.bytes);
    return matrix.type.decode(code);
}

void Bench::expect(const Matrix& matrix, size_t row, size_t col, double value, double tolerance) {
    uint32_t code = 0;
    std::memcpy(&code, &after_.at(matrix.at(row, col)), matrix.type.bytes);
    allow_changes(matrix.at(row, col), matrix.type.bytes);

    const double got = matrix.type.decode(code);
    const double want = matrix.type.round(value);
    const bool is_close = std::isfinite(want) && std::abs(got - want) <= tolerance * std::abs(want);
    if (got == want || is_close || (std::isnan(got) && std::isnan(want)) || !first_problem_.empty()) return;
    std::ostringstream text;
    text.precision(10);
    text << "(" << row << ", " << col << ") of the matrix at " << matrix.address << " is " << got << ", not " << want;
    first_problem_ = text.str();
}

void Bench::allow_changes(size_t address, size_t bytes) { std::copy_n(&after_.at(address), bytes, &before_[address]); }

std::string Bench::problem() const {
    if (!first_problem_.empty()) return first_problem_;
    const auto changed = std::mismatch(before_.begin(), before_.end(), after_.begin()).first;
    return changed == before_.end() ? kNoProblem : "a stray write to byte " + std::to_string(changed - before_.begin());
}

uint8_t* Bench::upload() const {
    uint8_t* memory = session().memory.data();
    example::check(aclrtMemcpy(memory, kBytes, before_.data(), kBytes, ACL_MEMCPY_HOST_TO_DEVICE), "aclrtMemcpy");
    return memory;
}

void Bench::download() {
    session().device.wait();
    after_ = session().memory.read();
}

void* Bench::stream() { return session().device.stream(); }

}  // namespace pto_test
