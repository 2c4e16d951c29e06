// Reads the notes of davsim/buffer_notes.h.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>

#include "davsim/buffer_notes.h"
#include "model/base/events/events.h"

namespace davsim::model {

inline isa::BufferNote note_of(const BufferNoted& event) { return static_cast<isa::BufferNote>(event.note); }

template <typename Fields>
Fields fields_of(const BufferNoted& event) {
    Fields fields{};
    std::memcpy(&fields, event.words.data(), std::min(sizeof fields, event.words.size_bytes()));
    return fields;
}

// Unknown for what is no position, as in a tensor that was never given one.
constexpr isa::Space space_at(uint64_t position) {
    using enum isa::Space;
    constexpr std::array kSpaces = {GM, L1, L0A, L1, L0B, L1, BiasTable, L0C, GM, UB, UB, UB, L1, L1, FixpipeBuffer};
    return position < kSpaces.size() ? kSpaces[position] : Unknown;
}

// A tensor or a tile as the kernel holds it. One that starts past its end has `address` above `end`.
struct NotedTensor {
    explicit NotedTensor(const isa::TensorNote& note)
        : space(space_at(note.position)),
          address(static_cast<uint32_t>(note.address)),
          end(static_cast<uint32_t>(note.address + note.bytes)) {}
    explicit NotedTensor(const BufferNoted& event) : NotedTensor(fields_of<isa::TensorNote>(event)) {}

    isa::Space space;
    uint32_t address, end;
};

}  // namespace davsim::model
