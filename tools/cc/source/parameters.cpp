#include "tools/cc/source/parameters.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/RecordLayout.h>
#include <llvm/ADT/StringSwitch.h>

namespace davsim::cc {
namespace {

using binary::Parameter;
using clang::QualType;
using isa::Type;

// The enums of runtime/device/davsim/types.h.
Type small_float_named(llvm::StringRef name) {
    return llvm::StringSwitch<Type>(name)
        .Case("float8_e4m3_t", Type::E4M3)
        .Case("float8_e5m2_t", Type::E5M2)
        .Case("float8_e8m0_t", Type::E8M0)
        .Case("hifloat8_t", Type::HiF8)
        .Case("float4_e2m1x2_t", Type::E2M1)
        .Case("float4_e1m2x2_t", Type::E1M2)
        .Default(Type::None);
}

class Describer {
public:
    explicit Describer(const clang::ASTContext& context) : context_(context) {}

    // Only a parameter's own pointer is followed, since a struct may point at its own kind.
    Parameter describe(QualType type, llvm::StringRef name, bool follow_pointer = false) const {
        Parameter result;
        result.name = name;
        result.type = spell(type);
        result.bytes = context_.getTypeSizeInChars(type).getQuantity();
        if (type->isPointerType() || type->isReferenceType()) {
            const QualType target = type->getPointeeType();
            result.kind = Parameter::Kind::Pointer;
            result.bytes = sizeof(void*);
            result.number = number_type_of(target, context_);
            if (follow_pointer && target->isRecordType() && !target->isIncompleteType())
                result.members.push_back(describe(target, ""));
        } else if (type->isBooleanType()) {
            result.kind = Parameter::Kind::Bool;
        } else if (const clang::ArrayType* array = context_.getAsArrayType(type)) {
            result.kind = Parameter::Kind::Array;
            result.members.push_back(describe(array->getElementType(), ""));
        } else if (const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl()) {
            result.kind = Parameter::Kind::Struct;
            add_members(*record, 0, result.members);
        } else {
            result.number = number_type_of(type, context_);
        }
        return result;
    }

private:
    // Clang would print the attribute that __gm__ stands for, and in a template the types behind half and bfloat16_t.
    std::string spell(QualType type) const {
        if (const auto* pointer = llvm::dyn_cast<clang::PointerType>(type); pointer && !type->isFunctionPointerType()) {
            const QualType target = pointer->getPointeeType();
            const bool in_gm = target.getAddressSpace() == clang::LangAS::opencl_generic;
            return std::string(target.isConstQualified() ? "const " : "") + (in_gm ? "__gm__ " : "") + spell(target) +
                   "*";
        }
        if (type->isFloat16Type()) return "half";
        if (type->isBFloat16Type()) return "bfloat16_t";
        clang::PrintingPolicy policy = context_.getPrintingPolicy();
        policy.AnonymousTagLocations = false;
        return type.getUnqualifiedType().getAsString(policy);
    }

    void add_members(const clang::CXXRecordDecl& record, uint64_t start, std::vector<Parameter>& members) const {
        const clang::ASTRecordLayout& layout = context_.getASTRecordLayout(&record);
        for (const clang::CXXBaseSpecifier& specifier : record.bases()) {
            const clang::CXXRecordDecl* base = specifier.getType()->getAsCXXRecordDecl();
            if (!specifier.isVirtual())
                add_members(*base, start + layout.getBaseClassOffset(base).getQuantity(), members);
        }
        for (const clang::FieldDecl* field : record.fields()) {
            const uint64_t offset = start + layout.getFieldOffset(field->getFieldIndex()) / 8;
            if (field->isAnonymousStructOrUnion()) {
                add_members(*field->getType()->getAsCXXRecordDecl(), offset, members);
            } else if (!field->isUnnamedBitField()) {
                members.push_back(field->isBitField() ? describe_bits(*field)
                                                      : describe(field->getType(), field->getName()));
                members.back().offset = offset;
            }
        }
    }

    // It has no bytes of its own, and so no number type.
    Parameter describe_bits(const clang::FieldDecl& field) const {
        Parameter result;
        result.name = field.getName();
        result.type = spell(field.getType()) + ":" + std::to_string(field.getBitWidthValue(context_));
        return result;
    }

    const clang::ASTContext& context_;
};

}  // namespace

Type number_type_of(QualType type, const clang::ASTContext& context) {
    if (type->isFloat16Type()) return Type::F16;
    if (type->isBFloat16Type()) return Type::BF16;
    if (type->isSpecificBuiltinType(clang::BuiltinType::Float)) return Type::F32;
    if (!type->isIntegralOrEnumerationType()) return Type::None;
    if (const auto* enumeration = type->getAs<clang::EnumType>()) {
        const Type small_float = small_float_named(enumeration->getDecl()->getName());
        if (small_float != Type::None) return small_float;
    }
    const bool is_signed = type->isSignedIntegerOrEnumerationType();
    const uint64_t bits = context.getTypeSize(type);
    if (bits == 8) return is_signed ? Type::S8 : Type::U8;
    if (bits == 16) return is_signed ? Type::S16 : Type::U16;
    if (bits == 32) return is_signed ? Type::S32 : Type::U32;
    if (bits == 64) return is_signed ? Type::S64 : Type::U64;
    return Type::None;
}

binary::Parameter describe_parameter(const clang::ParmVarDecl& parameter) {
    return Describer(parameter.getASTContext())
        .describe(parameter.getType(), parameter.getName(), /*follow_pointer=*/true);
}

binary::Parameter describe_result(const clang::FunctionDecl& function) {
    return Describer(function.getASTContext()).describe(function.getReturnType(), "", /*follow_pointer=*/true);
}

}  // namespace davsim::cc
