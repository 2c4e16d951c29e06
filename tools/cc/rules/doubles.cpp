// The scalar unit has no double precision. It can move such values, and nothing else.
#include "tools/cc/rules/checks.h"

namespace davsim::cc {
namespace {

// Why a value is a double, from the least sure to the surest.
enum class Doubling {
    Library,   // sqrt gives one here, and a float on the device
    Implicit,  // a literal with no suffix, or a template's argument that may come from one
    Declared,
};

bool is_double(clang::QualType type) {
    return type->isSpecificBuiltinType(clang::BuiltinType::Double) ||
           type->isSpecificBuiltinType(clang::BuiltinType::LongDouble);
}

Doubling doubling_of(const clang::Expr& operand, Reporter& reporter) {
    const clang::Expr& value = *operand.IgnoreParenImpCasts();
    if (!is_double(value.getType())) return Doubling::Library;
    if (is_constant(value, reporter.context())) return Doubling::Implicit;
    const auto either = [&](const clang::Expr* a, const clang::Expr* b) {
        return std::max(doubling_of(*a, reporter), doubling_of(*b, reporter));
    };
    if (const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&value))
        return either(binary->getLHS(), binary->getRHS());
    if (const auto* choice = llvm::dyn_cast<clang::ConditionalOperator>(&value))
        return either(choice->getTrueExpr(), choice->getFalseExpr());
    const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(&value);
    if (unary != nullptr && unary->isArithmeticOp()) return doubling_of(*unary->getSubExpr(), reporter);

    const auto* call = llvm::dyn_cast<clang::CallExpr>(&value);
    const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
    if (callee != nullptr && !callee->isCXXClassMember() && !reporter.is_users(callee->getLocation()))
        return Doubling::Library;
    const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(&value);
    const auto* variable = name != nullptr ? llvm::dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
    if (variable != nullptr && variable->hasInit() && variable->getType()->getContainedAutoType() != nullptr)
        return doubling_of(*variable->getInit(), reporter);
    const bool is_spelt = value.getType()->getAs<clang::SubstTemplateTypeParmType>() == nullptr &&
                          value.getType()->getAs<clang::AutoType>() == nullptr;
    return is_spelt ? Doubling::Declared : Doubling::Implicit;
}

void check_double_arithmetic(const clang::Expr& operation, Doubling doubling, Reporter& reporter) {
    if (doubling == Doubling::Library || is_constant(operation, reporter.context())) return;
    if (doubling == Doubling::Declared) {
        reporter.error(operation.getExprLoc(), "device code cannot compute with double; use float");
    } else {
        reporter.warning(operation.getExprLoc(),
                         "this computes with double, which the vendor's compiler may refuse in device code; make the "
                         "operands float, as in 0.5f");
    }
}

// The conversions that C++ makes for arithmetic or for printf are left to the operation, or harmless.
void check_double_conversion(const clang::CastExpr& cast, Reporter& reporter) {
    const clang::Expr& source = *cast.getSubExpr();
    const bool from_double = is_double(source.getType());
    if (from_double == is_double(cast.getType()) || !cast.getType()->isArithmeticType() ||
        !source.getType()->isArithmeticType() || is_constant(source, reporter.context()))
        return;
    const auto* implicit = llvm::dyn_cast<clang::ImplicitCastExpr>(&cast);
    const bool is_meant = from_double ? !llvm::isa<clang::BinaryOperator>(source.IgnoreParens()) &&
                                            doubling_of(source, reporter) == Doubling::Declared
                                      : implicit == nullptr || implicit->isPartOfExplicitCast();
    if (is_meant)
        reporter.warning(cast.getExprLoc(), "the vendor's compiler may refuse to convert a double in device code");
}

}  // namespace

void check_doubles(const clang::Stmt& node, Reporter& reporter) {
    if (const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&node)) {
        if (binary->getOpcode() == clang::BO_Assign || binary->isCommaOp() || binary->isPtrMemOp()) return;
        if (!is_double(binary->getLHS()->getType()) && !is_double(binary->getRHS()->getType())) return;
        check_double_arithmetic(
            *binary, std::max(doubling_of(*binary->getLHS(), reporter), doubling_of(*binary->getRHS(), reporter)),
            reporter);
    } else if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(&node)) {
        if (is_double(unary->getType()) && (unary->isIncrementDecrementOp() || unary->getOpcode() == clang::UO_Minus))
            check_double_arithmetic(*unary, doubling_of(*unary->getSubExpr(), reporter), reporter);
    } else if (const auto* cast = llvm::dyn_cast<clang::CastExpr>(&node)) {
        check_double_conversion(*cast, reporter);
    }
}

}  // namespace davsim::cc
