// What davsim_buffer_note tells the checks about a kernel's buffers, tensors and tiles. The compiler adds these notes
// around the libraries' documented calls. Their numbers and layouts are as fixed as those in operands.h.
#pragma once

#include <cstdint>

namespace davsim::isa {

enum class BufferNote : uint32_t {
    Sized,       // SizedNote, after InitBuffer
    Released,    // a TPipe gives up all its buffers
    Made,        // MadeNote, after a call that gives a tensor or a tile an extent of its own
    Allocating,  // before AllocTensor, which may never return
    Allocated,   // TensorNote, after AllocTensor
    Queued,      // TensorNote, before EnQue
    Dequeued,    // TensorNote, after DeQue
    Freed,       // TensorNote, before FreeTensor
    Untracked,   // a queue is used by a handle, which says nothing of the buffer
    Passed,      // PassedNote, before any other call, for each of its tensors
    TilePassed,  // TileNote, likewise
    Returned,    // after that call
    Indexed,     // IndexedNote, before scalar code reaches an element
    Copied,      // CopiedNote, before a DataCopy that takes a count
    PaddedCopy,  // PaddedCopyNote, before DataCopyPad
    Round,       // a loop of the kernel's own code that issues commands begins a round
};

// Numbered like Ascend C's TPosition.
enum class Position : uint8_t { GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VecIn, VecOut, VecCalc, Spm, Tscm, C2Pipe2Gm };

enum class ExtentKind : uint8_t {
    Buffer,     // of a queue, or a TBuf
    Part,       // a tensor with a length, from a TBuf
    Placed,     // a tensor at an address that the kernel or an allocator chose
    Tile,       // of PTO
    Unbounded,  // a tensor whose length means nothing
};

// `address + bytes` wraps at 32 bits, and is the same for a tensor and for any rest of it, even one past its end.
struct TensorNote {
    uint64_t position, address, bytes;
};

struct SizedNote {
    uint64_t from, to;        // the positions that a queue joins; a TBuf gives its own twice
    uint64_t address, bytes;  // of the first buffer, which the others follow
    uint64_t queue_buffers;   // 0 for a TBuf
};

struct MadeNote {
    TensorNote tensor;
    uint64_t kind;  // ExtentKind
};

// Here and below, `type` is the elements' isa::Type, which may be None.
struct PassedNote {
    TensorNote tensor;
    uint64_t type;
};

struct TileNote {
    TensorNote tensor;
    uint64_t rows, columns, valid_rows, valid_columns;
    uint64_t type;
};

struct IndexedNote {
    TensorNote tensor;
    uint64_t is_tile, index, element_bits;
    uint64_t type;
};

struct CopiedNote {
    uint64_t from, to;  // positions
    uint64_t count, element_bits;
};

struct PaddedCopyNote {
    uint64_t element_bits, bursts, burst_bytes;
    uint64_t pads, value;  // the value is 0 if its type is narrower than 64 bits
};

}  // namespace davsim::isa
