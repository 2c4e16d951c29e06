// What each pipe did when, as plain data. A pipe is an index into Profile::pipes, and an instruction one into
// Profile::instructions.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/base/chip/cycles.h"
#include "model/base/results/finding.h"

namespace davsim::model {

// A set has no length, and stands where it takes effect.
struct Span {
    Cycles start;
    Cycles end;
    uint32_t instruction;
    bool waits;

    bool operator==(const Span&) const = default;
};

struct PipeTimeline {
    std::vector<Span> spans;
    // Where they were cut short, and where they are whole again. Between the two are only those that others refer to.
    std::optional<Cycles> spans_end, spans_resume;
    // Once a launch has failed.
    std::optional<uint32_t> waits_at;
    std::vector<Span> untaken_sets;
};

// From a set to the wait that takes it.
struct Arrow {
    uint32_t from_pipe, to_pipe;
    Cycles from, to;
    uint32_t set, wait;
};

struct CriticalSpan {
    uint32_t pipe;
    Cycles start, end;
};

// A finding, with those of its sites whose time is known.
struct Mark {
    struct Site {
        size_t index;  // among the finding's
        uint32_t pipe;
        Cycles start, end;
    };

    Finding finding;
    std::vector<Site> sites = {};
};

}  // namespace davsim::model
