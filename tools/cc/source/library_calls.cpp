#include "tools/cc/source/library_calls.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Basic/SourceManager.h>
#include <clang/CodeGen/CGFunctionInfo.h>
#include <clang/CodeGen/CodeGenABITypes.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/IR/Module.h>

#include "model/base/results/library_code.h"
#include "tools/cc/source/library_object.h"
#include "tools/cc/source/signatures.h"

namespace davsim::cc {
namespace {

using isa::BufferNote;
using isa::ExtentKind;

bool is_library_function(const clang::FunctionDecl& function) {
    const clang::SourceManager& sources = function.getASTContext().getSourceManager();
    return model::is_library_file(sources.getFilename(sources.getExpansionLoc(function.getLocation())));
}

// One library function, as its callers see it.
class LibraryFunction {
public:
    LibraryFunction(const clang::FunctionDecl& function, const llvm::Function& code,
                    clang::CodeGen::CodeGenModule& types)
        : function_(function),
          method_(function.isCXXInstanceMember() ? llvm::cast<clang::CXXMethodDecl>(&function) : nullptr),
          types_(types),
          name_(function.getNameAsString()),
          first_argument_(code.hasStructRetAttr() ? 1 : 0) {
        if (llvm::isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(function)) return;
        const auto type =
            function.getASTContext().getCanonicalType(function.getType()).castAs<clang::FunctionProtoType>();
        pieces_ = pieces_of(method_ != nullptr ? clang::CodeGen::arrangeCXXMethodType(types, method_->getParent(),
                                                                                      type.getTypePtr(), method_)
                                               : clang::CodeGen::arrangeFreeFunctionType(types, type),
                            code.getDataLayout());
    }

    Interceptor interceptor() && {
        const llvm::StringRef owner = method_ != nullptr ? method_->getParent()->getName() : "";
        if (owner == "TQueBind") {
            intercept_queue();
        } else if (owner == "TPipe" || owner.starts_with("TBufPool")) {
            intercept_pipe(owner == "TPipe");
        } else if (owner == "TBuf") {
            if (name_.starts_with("Get") && function_.getNumParams() > 0) note_made(result(), ExtentKind::Part);
        } else if (owner == "LocalMemAllocator") {
            note_made(result(), ExtentKind::Placed);
        } else if (owner == "LocalTensor" || owner == "Tile") {
            intercept_tensor();
        } else if (owner == "BaseLocalTensor") {
            if (name_ == "SetAddr" || name_ == "InitBuffer") note_made(self(), ExtentKind::Unbounded);
        } else if (name_ == "TASSIGN") {
            note_made(object(0), ExtentKind::Tile);
        } else if (name_ != "DumpTensor" && name_ != "DumpAccChkPoint" && name_ != "TPRINT") {  // these only look
            intercept_operation();
        }
        return std::move(notes_);
    }

private:
    using Notes = std::vector<Interceptor::Note>;
    using Object = std::optional<LibraryObject>;

    Object self() const {
        return LibraryObject(types_, method_->getFunctionObjectParameterType(),
                             {NoteWord::Source::Argument, first_argument_});
    }

    Object result() const {
        if (!function_.getReturnType()->isRecordType()) return std::nullopt;
        return LibraryObject(types_, function_.getReturnType(), {NoteWord::Source::Result});
    }

    // The piece of a parameter that travels as one argument.
    const Piece* piece_of(unsigned parameter) const {
        const auto own = [&](const Piece& piece) { return piece.parameter == parameter + (method_ != nullptr); };
        return llvm::count_if(pieces_, own) == 1 ? &*llvm::find_if(pieces_, own) : nullptr;
    }

    NoteWord argument_of(const Piece& piece) const {
        return {NoteWord::Source::Argument, static_cast<uint64_t>(first_argument_ + (&piece - pieces_.data()))};
    }

    std::optional<NoteWord> integer(unsigned parameter) const {
        const Piece* piece = piece_of(parameter);
        if (piece == nullptr || !function_.getParamDecl(parameter)->getType()->isIntegerType()) return std::nullopt;
        return argument_of(*piece);
    }

    Object object(unsigned parameter) const {
        const Piece* piece = piece_of(parameter);
        if (piece == nullptr) return std::nullopt;
        const clang::QualType type = function_.getParamDecl(parameter)->getType();
        if (!type->isReferenceType() && !piece->by_address) return std::nullopt;
        return LibraryObject(types_, type.getNonReferenceType(), argument_of(*piece));
    }

    static bool note_tensor(Notes& notes, BufferNote note, const Object& object, const NoteWords& more = {}) {
        std::optional<NoteWords> words = object ? object->tensor() : std::nullopt;
        if (!words) return false;
        llvm::append_range(*words, more);
        notes.push_back({note, std::move(*words)});
        return true;
    }

    void note_made(const Object& object, ExtentKind kind) {
        note_tensor(notes_.after, BufferNote::Made, object, {constant_word(kind)});
    }

    void intercept_queue() {
        // A queue of depth 0 hands out its tensor through an argument.
        const Object tensor = function_.getReturnType()->isRecordType() ? result() : object(0);
        bool follows = true;
        if (name_ == "AllocTensor") {
            notes_.before.push_back({BufferNote::Allocating});
            follows = note_tensor(notes_.after, BufferNote::Allocated, tensor);
        } else if (name_ == "DeQue") {
            follows = note_tensor(notes_.after, BufferNote::Dequeued, tensor);
        } else if (name_ == "EnQue") {
            follows = note_tensor(notes_.before, BufferNote::Queued, tensor);
        } else if (name_ == "FreeTensor" || name_ == "FreeBuffer") {
            follows = note_tensor(notes_.before, BufferNote::Freed, tensor);
        }
        if (!follows) notes_.after.push_back({BufferNote::Untracked});
    }

    // The bundled InitBuffer makes its own note.
    void intercept_pipe(bool is_pipe) {
        if (is_pipe && (name_ == "Reset" || name_ == "~TPipe" || name_.starts_with("Destroy")))
            notes_.before.push_back({BufferNote::Released});
        const Object queue = name_ == "InitBuffer" && integer(1) ? object(0) : std::nullopt;
        std::optional<NoteWords> words = queue ? queue->buffers() : std::nullopt;
        if (!words) return;
        words->push_back(integer(2) ? *integer(1) : constant_word(0));
        notes_.after.push_back({BufferNote::Sized, std::move(*words)});
    }

    void intercept_tensor() {
        const bool is_tile = self()->is("Tile");
        if (const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&function_)) {
            if (!is_tile && constructor->getNumParams() > 0 && !constructor->isCopyOrMoveConstructor())
                note_made(self(), ExtentKind::Placed);
        } else if ((name_ == "GetValue" || name_ == "SetValue" || name_ == "operator()") && integer(0)) {
            note_tensor(notes_.before, BufferNote::Indexed, self(),
                        {constant_word(is_tile), *integer(0), constant_word(self()->element_bits()),
                         constant_word(self()->element_type())});
        }
    }

    void intercept_operation() {
        for (unsigned parameter = 0; parameter < function_.getNumParams(); ++parameter) {
            const Object operand = object(parameter);
            if (std::optional<NoteWords> tile = operand ? operand->tile() : std::nullopt) {
                notes_.before.push_back({BufferNote::TilePassed, std::move(*tile)});
            } else if (operand && operand->tensor()) {
                note_tensor(notes_.before, BufferNote::Passed, operand, {constant_word(operand->element_type())});
            }
        }
        if (notes_.before.empty()) return;
        notes_.after.push_back({BufferNote::Returned});
        if (!object(0) || !object(1)) return;
        if (name_ == "DataCopy" && function_.getNumParams() == 3 && integer(2)) note_count(*object(0), *object(1));
        if (name_ == "DataCopyPad" && object(2)) note_padding(*object(1), *object(2), object(3));
    }

    void note_count(const LibraryObject& to, const LibraryObject& from) {
        const auto position = [](const LibraryObject& tensor) {
            const std::optional<NoteWords> words = tensor.tensor();
            return words ? words->front() : constant_word(isa::Position::GM);
        };
        notes_.before.push_back(
            {BufferNote::Copied, {position(from), position(to), *integer(2), constant_word(from.element_bits())}});
    }

    void note_padding(const LibraryObject& from, const LibraryObject& lengths, const Object& padding) {
        const auto member = [](const Object& object, llvm::StringRef name) {
            return (object ? object->member({name}) : std::nullopt).value_or(constant_word(0));
        };
        notes_.before.push_back(
            {BufferNote::PaddedCopy,
             {constant_word(from.element_bits()), member(lengths, "blockCount"), member(lengths, "blockLen"),
              member(padding, "isPad"), padding ? padding->wide_member("paddingValue") : constant_word(0)}});
    }

    const clang::FunctionDecl& function_;
    const clang::CXXMethodDecl* method_;  // null without `this`
    clang::CodeGen::CodeGenModule& types_;
    std::string name_;
    uint64_t first_argument_;
    std::vector<Piece> pieces_;  // `this` is parameter 0
    Interceptor notes_;
};

}  // namespace

LibraryCalls read_library_calls(clang::CodeGenerator& generator) {
    LibraryCalls calls;
    for (llvm::Function& code : *generator.GetModule()) {
        if (code.isDeclaration()) continue;
        const auto* function =
            llvm::dyn_cast_or_null<clang::FunctionDecl>(generator.GetDeclForMangledName(code.getName()));
        if (function == nullptr) continue;
        if (!is_library_function(*function)) {
            calls.callers.push_back(&code);
            continue;
        }
        Interceptor notes = LibraryFunction(*function, code, generator.CGM()).interceptor();
        if (!notes.before.empty() || !notes.after.empty()) calls.interceptors[&code] = std::move(notes);
    }
    return calls;
}

}  // namespace davsim::cc
