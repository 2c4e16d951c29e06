// The notes of davsim/buffer_notes.h that go around each call of one library function, as a sanitizer's interceptor
// does.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Function.h>

#include <vector>

#include "davsim/buffer_notes.h"

namespace davsim::cc {

// Marks a function whose copies in device code return true, whatever its body says.
inline constexpr const char* kTrueOnDevice = "davsim.true_on_device";

// Where one word of a note comes from: a value, and then loads that each start from what the last one gave.
struct NoteWord {
    enum class Source { Constant, Argument, Result };  // the last is the address of the object that is returned

    struct Load {
        uint64_t offset;
        llvm::Type* type;
    };

    Source source = Source::Constant;
    uint64_t number = 0;  // the constant, or the argument's index in the IR
    std::vector<Load> loads = {};
};

using NoteWords = std::vector<NoteWord>;

struct Interceptor {
    struct Note {
        isa::BufferNote note;
        NoteWords words = {};
    };

    std::vector<Note> before = {}, after = {};
};

struct LibraryCalls {
    llvm::DenseMap<const llvm::Function*, Interceptor> interceptors;
    // The kernel's own functions. What a library does inside itself is its own affair.
    std::vector<llvm::Function*> callers;
};

}  // namespace davsim::cc
