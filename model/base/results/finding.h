// Something that is wrong with a program, and where.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "isa/base/fault.h"
#include "model/base/chip/core_id.h"
#include "model/base/results/frames.h"

namespace davsim::model {

enum class FindingKind : uint8_t {
    OutOfBounds,
    Misaligned,
    IllegalInstruction,
    Unsupported,
    FlagMisuse,
    Deadlock,
    Runaway,
    Trap,
    Race,
    Uninitialized,
    QueueMisuse,
    Overflow,
    StaleState,
    IgnoredArgument,
    HostAccess,
    InvalidLaunch,
    FailedCall,
    OutOfMemory,
    InternalError,
};

enum class Severity { Warning, Error };

// As reports and suppressions spell them.
std::string_view name_of(FindingKind kind);
std::string_view name_of(Severity severity);

struct FindingSite {
    std::string core;  // such as "core0.veccore1"; empty on the host
    std::string pipe;  // such as "MTE2"; empty on the host
    Frames frames;
    std::string note;  // what this site has to do with the finding, where the message does not say
};

struct Finding {
    FindingKind kind;
    Severity severity = Severity::Error;
    std::string message;
    uint64_t count = 1;
    std::vector<FindingSite> sites;
    bool fatal = false;  // it ended the launch, as a fault or a hang does on a card
};

FindingSite finding_site(PipeId pipe, const isa::Site* site, std::string note = "");
// A fatal one. Any exception but an isa::Fault or a lack of memory is davsim's own failure.
Finding finding_of(const std::exception& failure, std::vector<FindingSite> sites);

}  // namespace davsim::model
