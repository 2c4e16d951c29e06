// The words for the chip's memories, and for accesses to them.
#pragma once

#include <cstdint>
#include <string_view>

#include "davsim/encoding.h"

namespace davsim::model {

inline constexpr size_t kSpaceNumbers = static_cast<size_t>(isa::Space::L0BScales) + 1;

constexpr std::string_view name_of(isa::Space space) {
    using enum isa::Space;
    switch (space) {
        case Unknown:
        case Local: return "local memory";
        case GM: return "GM";
        case UB: return "UB";
        case L1: return "L1";
        case L0A: return "L0A";
        case L0B: return "L0B";
        case L0C: return "L0C";
        case FixpipeBuffer: return "the Fixpipe buffer";
        case BiasTable: return "the bias table";
        case SSBuffer: return "the scalar buffer";
        case L0AScales: return "L0A's scales";
        case L0BScales: return "L0B's scales";
    }
    return {};
}

// The ways to access memory, as far as their order matters. A poll is a read of GM that a loop repeats until it brings
// what scalar code is waiting for.
enum class AccessKind : uint8_t { Read, Write, Atomic, Poll };

constexpr const char* verb_of(AccessKind kind) {
    return kind == AccessKind::Write ? "writes" : kind == AccessKind::Atomic ? "atomically updates" : "reads";
}

// Who does what, for a message: {"the Mmad", AccessKind::Read}.
struct AccessPhrase {
    std::string_view subject;
    AccessKind kind;
};

}  // namespace davsim::model
