#include "tools/cc/source/library_object.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/RecordLayout.h>
#include <clang/CodeGen/CodeGenABITypes.h>

#include <array>

#include "tools/cc/source/parameters.h"

namespace davsim::cc {
namespace {

using clang::CXXRecordDecl;
using clang::QualType;

// The template arguments of a Tile.
constexpr unsigned kTileLocation = 0, kTileElement = 1, kTileRows = 2, kTileColumns = 3, kTileValidRows = 5,
                   kTileValidColumns = 6;

const CXXRecordDecl* class_of(QualType type) {
    const CXXRecordDecl* record = type->getAsCXXRecordDecl();
    return record != nullptr ? record->getDefinition() : nullptr;
}

const clang::TemplateArgument* template_argument(QualType type, unsigned index, clang::TemplateArgument::ArgKind kind) {
    const auto* instance = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
    if (instance == nullptr || index >= instance->getTemplateArgs().size()) return nullptr;
    const clang::TemplateArgument& argument = instance->getTemplateArgs()[index];
    return argument.getKind() == kind ? &argument : nullptr;
}

struct FoundMember {
    uint64_t offset;
    QualType type;
};

// A class's own members hide those of its bases.
std::optional<FoundMember> find_member(QualType type, llvm::StringRef name) {
    const CXXRecordDecl* record = class_of(type);
    if (record == nullptr) return std::nullopt;
    const clang::ASTRecordLayout& layout = record->getASTContext().getASTRecordLayout(record);
    for (const clang::FieldDecl* field : record->fields()) {
        if (field->getName() == name)
            return FoundMember{layout.getFieldOffset(field->getFieldIndex()) / 8, field->getType()};
    }
    for (const clang::CXXBaseSpecifier& base : record->bases()) {
        if (auto found = base.isVirtual() ? std::nullopt : find_member(base.getType(), name)) {
            found->offset += layout.getBaseClassOffset(class_of(base.getType())).getQuantity();
            return found;
        }
    }
    return std::nullopt;
}

// Types of 4 bits come two to a byte, and calls count each.
bool has_four_bits(QualType type) {
    const std::string name = type.getCanonicalType().getAsString();
    return llvm::any_of(std::array{"float4_", "fp4", "int4", "integer_sub_type"},
                        [&](const char* part) { return llvm::StringRef(name).contains(part); });
}

std::optional<NoteWords> all_of_words(std::initializer_list<std::optional<NoteWord>> words) {
    NoteWords all;
    for (const std::optional<NoteWord>& word : words) {
        if (!word) return std::nullopt;
        all.push_back(*word);
    }
    return all;
}

}  // namespace

bool LibraryObject::is(llvm::StringRef name) const {
    const CXXRecordDecl* record = class_of(type_);
    return record != nullptr && record->getName() == name;
}

std::optional<int64_t> LibraryObject::template_number(unsigned index) const {
    const clang::TemplateArgument* argument = template_argument(type_, index, clang::TemplateArgument::Integral);
    return argument != nullptr ? std::optional(argument->getAsIntegral().getExtValue()) : std::nullopt;
}

std::optional<NoteWord> LibraryObject::member(std::initializer_list<llvm::StringRef> spellings) const {
    for (const llvm::StringRef name : spellings) {
        const std::optional<FoundMember> found = find_member(type_, name);
        if (!found || !(found->type->isIntegralOrEnumerationType() || found->type->isPointerType())) continue;
        NoteWord word = place_;
        word.loads.push_back({offset_ + found->offset, clang::CodeGen::convertTypeForMemory(*types_, found->type)});
        return word;
    }
    return std::nullopt;
}

NoteWord LibraryObject::wide_member(llvm::StringRef name) const {
    const std::optional<FoundMember> found = find_member(type_, name);
    if (!found) return constant_word(0);
    const clang::ASTContext& context = class_of(type_)->getASTContext();
    if (context.getTypeSize(found->type) != 64) return constant_word(0);
    NoteWord word = place_;
    word.loads.push_back({offset_ + found->offset, clang::CodeGen::convertTypeForMemory(*types_, context.LongLongTy)});
    return word;
}

std::optional<LibraryObject> LibraryObject::part(llvm::StringRef name) const {
    const std::optional<FoundMember> found = find_member(type_, name);
    if (!found) return std::nullopt;
    if (found->type->isPointerType()) return LibraryObject(*types_, found->type->getPointeeType(), *member({name}));
    if (class_of(found->type) == nullptr) return std::nullopt;
    LibraryObject inner = *this;
    inner.type_ = found->type;
    inner.offset_ += found->offset;
    return inner;
}

// Itself, or the first base of its first base and so on, which is where the object starts.
std::optional<LibraryObject> LibraryObject::as(llvm::StringRef base) const {
    LibraryObject object = *this;
    while (!object.is(base)) {
        const CXXRecordDecl* record = class_of(object.type_);
        if (record == nullptr || record->getNumBases() == 0) return std::nullopt;
        object.type_ = record->bases_begin()->getType();
    }
    return object;
}

QualType LibraryObject::element() const {
    QualType element = type_;
    unsigned index = is("Tile") ? kTileElement : 0;
    do {
        const clang::TemplateArgument* argument = template_argument(element, index, clang::TemplateArgument::Type);
        if (argument == nullptr) return {};
        element = argument->getAsType();
        index = 0;
    } while (element->isRecordType() && element->getAsRecordDecl()->getName() == "TensorTrait");
    return element->isIncompleteType() ? QualType() : element;
}

uint64_t LibraryObject::element_bits() const {
    const QualType type = element();
    if (type.isNull()) return 0;
    return has_four_bits(type) ? 4 : class_of(type_)->getASTContext().getTypeSize(type);
}

isa::Type LibraryObject::element_type() const {
    const QualType type = element();
    if (type.isNull()) return isa::Type::None;
    const isa::Type number = number_type_of(type, class_of(type_)->getASTContext());
    return has_four_bits(type) && !isa::is_fp4(number) ? isa::Type::S4 : number;
}

std::optional<NoteWords> LibraryObject::tensor() const {
    if (is("LocalTensor")) {
        const LibraryObject fields = part("address_").value_or(*this);
        return all_of_words({fields.member({"position_", "logicPos"}), fields.member({"address_", "bufferAddr"}),
                             fields.member({"bytes_", "dataLen"})});
    }
    // By TileType. Biases and scales are laid out in ways that a tile's shape does not give.
    using enum isa::Position;
    constexpr std::array kPositions = {VecCalc, A1, A2, B2, CO1};
    const auto location = template_number(kTileLocation), rows = template_number(kTileRows),
               columns = template_number(kTileColumns);
    if (!is("Tile") || !location || !rows || !columns || *location >= std::ssize(kPositions)) return std::nullopt;
    // Some operations count the columns of a 4-bit tile in pairs.
    const uint64_t bytes = *rows * *columns * std::max<uint64_t>(element_bits() / 8, 1);
    return all_of_words({constant_word(kPositions[*location]), member({"data_"}), constant_word(bytes)});
}

std::optional<NoteWords> LibraryObject::tile() const {
    std::optional<NoteWords> words = is("Tile") ? tensor() : std::nullopt;
    if (!words) return std::nullopt;
    const auto valid = [&](unsigned index, std::initializer_list<llvm::StringRef> spellings) {
        const int64_t fixed = template_number(index).value_or(0);
        return fixed >= 0 ? constant_word(fixed) : member(spellings).value_or(constant_word(0));
    };
    const int per_column = element_bits() == 4 ? 2 : 1;
    words->insert(
        words->end(),
        {constant_word(*template_number(kTileRows)), constant_word(*template_number(kTileColumns) * per_column),
         valid(kTileValidRows, {"rows_", "RowMaskInternal"}), valid(kTileValidColumns, {"cols_", "ColMaskInternal"}),
         constant_word(element_type())});
    return words;
}

std::optional<NoteWords> LibraryObject::buffers() const {
    const std::optional<LibraryObject> queue = as("TQueBind"), first = part("bufStart");
    if (!queue || !first || !queue->template_number(0) || !queue->template_number(1)) return std::nullopt;
    return all_of_words({constant_word(*queue->template_number(0)), constant_word(*queue->template_number(1)),
                         first->member({"address"}), first->member({"dataLen"})});
}

}  // namespace davsim::cc
