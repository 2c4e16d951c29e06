// The ways to access memory, as far as their order matters.
#pragma once

#include <cstdint>

namespace davsim::model {

// A poll is a read of GM that a loop repeats until it brings what scalar code is waiting for.
enum class AccessKind : uint8_t { Read, Write, Atomic, Poll };

}  // namespace davsim::model
