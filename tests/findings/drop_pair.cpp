// Preloaded into a program, this prints "pair: NAME" for each set-and-wait pair that its kernels use, and takes out
// those that the variable DROP_PAIRS names, each followed by a semicolon. So a mutant needs no compilation.
#include <davsim/calls.h>
#include <dlfcn.h>

#include <array>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <string>
#include <string_view>
#include <tuple>

namespace {

using davsim::isa::ScalarOp;
using davsim::isa::Site;
using Operands = std::array<uint64_t, 32>;

uint64_t pass_on(const Site* site, ScalarOp op, int count, const Operands& operands) {
    static const auto real = reinterpret_cast<decltype(&davsim_issue)>(dlsym(RTLD_NEXT, "davsim_issue"));
    return std::apply([&](auto... each) { return real(site, op, count, each...); }, operands);
}

std::string pipe_name(uint64_t pipe) {
    constexpr std::array kNames{"S", "V", "M", "MTE1", "MTE2", "MTE3"};
    return pipe == static_cast<uint64_t>(davsim::isa::Pipe::FIX) ? "FIX" : kNames.at(pipe);
}

// The cube core names a vector core by adding 16 to the id, and a vector core knows its own number.
uint64_t vector_core_of(const Site* site, uint64_t id) {
    const auto sub_block = static_cast<uint64_t>(davsim::isa::SpecialRegister::SubBlockIndex);
    return id / 16 | pass_on(site, ScalarOp::ReadRegister, 1, {sub_block});
}

// Empty for an instruction that is no part of a pair. An event flag's pipes also tell its type of core. A lock has one
// pair for each pipe that waits for it.
std::string pair_of(const Site* site, ScalarOp op, const Operands& operands) {
    using std::to_string;
    switch (op) {
        case ScalarOp::SetFlag:
        case ScalarOp::WaitFlag:
            return "flag " + to_string(operands[2]) + " from " + pipe_name(operands[0]) + " to " +
                   pipe_name(operands[1]);
        case ScalarOp::GetBuffer:
        case ScalarOp::ReleaseBuffer:
            return operands[2] == 0 ? "lock " + to_string(operands[1]) + " to " + pipe_name(operands[0]) : "";
        case ScalarOp::SetCrossCore: return "cross-core flag " + to_string(operands[2]);
        case ScalarOp::WaitCrossCore: return "cross-core flag " + to_string(operands[1]);
        case ScalarOp::SetIntraBlock:
        case ScalarOp::WaitIntraBlock:
            return "cross-core flag " + to_string(operands[1] % 16) + " of AIV" +
                   to_string(vector_core_of(site, operands[1]));
        default: return "";
    }
}

}  // namespace

uint64_t davsim_issue(const Site* site, ScalarOp op, int count, ...) {
    Operands operands{};
    std::va_list list;
    va_start(list, count);
    for (int index = 0; index < count; ++index) operands.at(index) = va_arg(list, uint64_t);
    va_end(list);

    static std::set<std::string> seen;
    static const char* const dropped = std::getenv("DROP_PAIRS");
    if (const std::string pair = pair_of(site, op, operands); !pair.empty()) {
        if (seen.insert(pair).second) std::printf("pair: %s\n", pair.c_str());
        if (dropped != nullptr && std::string_view(dropped).find(pair + ";") != std::string_view::npos) {
            if (op != ScalarOp::GetBuffer && op != ScalarOp::ReleaseBuffer) return 0;
            operands[2] = 1;  // the get no longer waits, but its release still serves the other pipes
        }
    }
    return pass_on(site, op, count, operands);
}
