// An argument or a result of a library call, and how to read the tensor, the tile or the queue that it may be.
#pragma once

#include <clang/AST/Type.h>

#include <optional>

#include "davsim/encoding.h"
#include "tools/cc/source/interceptor.h"

namespace clang::CodeGen {
class CodeGenModule;
}

namespace davsim::cc {

// Members are found by name, under the bundled library's spelling and the vendor's. An object that has neither gives
// nothing, and is then not checked.
class LibraryObject {
public:
    // `place` gives the object's address.
    LibraryObject(clang::CodeGen::CodeGenModule& types, clang::QualType type, NoteWord place)
        : types_(&types), type_(type), place_(std::move(place)) {}

    // The name of its class or class template.
    bool is(llvm::StringRef name) const;

    std::optional<NoteWord> member(std::initializer_list<llvm::StringRef> spellings) const;
    // A member's bits, or a constant 0 unless there are 64 of them.
    NoteWord wide_member(llvm::StringRef name) const;

    // The words of a TensorNote, for a LocalTensor or a Tile.
    std::optional<NoteWords> tensor() const;
    // Of a TileNote.
    std::optional<NoteWords> tile() const;
    // The first four of a SizedNote, for one of the vendor's queues or TBufs.
    std::optional<NoteWords> buffers() const;
    // Of a tensor or a tile.
    uint64_t element_bits() const;
    isa::Type element_type() const;

private:
    // Null if it has none.
    clang::QualType element() const;
    // The object that is a member, or to which a member points.
    std::optional<LibraryObject> part(llvm::StringRef name) const;
    std::optional<LibraryObject> as(llvm::StringRef base) const;
    std::optional<int64_t> template_number(unsigned index) const;

    clang::CodeGen::CodeGenModule* types_;
    clang::QualType type_;
    NoteWord place_;
    uint64_t offset_ = 0;  // from `place_`
};

inline NoteWord constant_word(auto value) { return {NoteWord::Source::Constant, static_cast<uint64_t>(value)}; }

}  // namespace davsim::cc
