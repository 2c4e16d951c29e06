// Shields results from a host program that changes the rounding mode or flushes subnormals, as -ffast-math does.
#pragma once

#include <bit>
#include <cfenv>
#include <cstdint>
#include <optional>

namespace davsim::isa {

// While it lives, this thread's floating point follows the IEEE 754 defaults.
class DefaultFloatEnvironment {
public:
    DefaultFloatEnvironment() {
        if (is_default()) return;
        std::fegetenv(&saved_.emplace());
        std::fesetenv(FE_DFL_ENV);
    }
    ~DefaultFloatEnvironment() {
        if (saved_) std::fesetenv(&*saved_);
    }
    DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
    DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;

private:
    // Three sums cost far less than reading the environment, and <cfenv> cannot ask about subnormals.
    static bool is_default() {
        const volatile float least = 0x1p-149F, small = 0x1p-30F;
        return std::bit_cast<uint32_t>(least + least) == 2 && 1 + small == 1 && 1 - small == 1;
    }

    std::optional<std::fenv_t> saved_;
};

}  // namespace davsim::isa
