#include "tools/cc/operator/constant.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

namespace davsim::cc {
namespace {

struct InfixOperator {
    llvm::StringRef sign;
    int precedence;
    uint64_t (*apply)(uint64_t, uint64_t);
};

constexpr InfixOperator kInfixOperators[] = {
    {"||", 1, [](uint64_t a, uint64_t b) -> uint64_t { return a != 0 || b != 0; }},
    {"&&", 2, [](uint64_t a, uint64_t b) -> uint64_t { return a != 0 && b != 0; }},
    {"|", 3, [](uint64_t a, uint64_t b) { return a | b; }},
    {"^", 4, [](uint64_t a, uint64_t b) { return a ^ b; }},
    {"&", 5, [](uint64_t a, uint64_t b) { return a & b; }},
    {"==", 6, [](uint64_t a, uint64_t b) -> uint64_t { return a == b; }},
    {"!=", 6, [](uint64_t a, uint64_t b) -> uint64_t { return a != b; }},
    {"<", 7, [](uint64_t a, uint64_t b) -> uint64_t { return a < b; }},
    {"<=", 7, [](uint64_t a, uint64_t b) -> uint64_t { return a <= b; }},
    {">", 7, [](uint64_t a, uint64_t b) -> uint64_t { return a > b; }},
    {">=", 7, [](uint64_t a, uint64_t b) -> uint64_t { return a >= b; }},
    {"<<", 8, [](uint64_t a, uint64_t b) { return b < 64 ? a << b : 0; }},
    {">>", 8, [](uint64_t a, uint64_t b) { return b < 64 ? a >> b : 0; }},
    {"+", 9, [](uint64_t a, uint64_t b) { return a + b; }},
    {"-", 9, [](uint64_t a, uint64_t b) { return a - b; }},
    {"*", 10, [](uint64_t a, uint64_t b) { return a * b; }},
    {"/", 10, [](uint64_t a, uint64_t b) { return a / b; }},
    {"%", 10, [](uint64_t a, uint64_t b) { return a % b; }},
};

class Evaluation {
public:
    using Value = std::optional<uint64_t>;

    Evaluation(llvm::ArrayRef<std::string> tokens, const Definitions& names, int depth)
        : rest_(tokens), names_(names), depth_(depth) {}

    Value whole() {
        const Value value = expression(0);
        return rest_.empty() ? value : std::nullopt;
    }

private:
    static constexpr int kMaxDepth = 32;  // a macro may name itself

    bool take(llvm::StringRef token) {
        if (rest_.empty() || rest_.front() != token) return false;
        rest_ = rest_.drop_front();
        return true;
    }

    Value expression(int above) {
        Value left = operand();
        while (left) {
            const InfixOperator* next = llvm::find_if(
                kInfixOperators, [&](const InfixOperator& each) { return each.precedence > above && take(each.sign); });
            if (next == std::end(kInfixOperators)) break;
            const Value right = expression(next->precedence);
            if (!right || (right == 0 && (next->sign == "/" || next->sign == "%"))) return std::nullopt;
            left = next->apply(*left, *right);
        }
        return left;
    }

    Value operand() {
        if (rest_.empty()) return std::nullopt;
        llvm::StringRef token = rest_.front();
        rest_ = rest_.drop_front();
        if (token == "(") {
            const Value inner = expression(0);
            return take(")") ? inner : std::nullopt;
        }
        if (llvm::is_contained({"+", "-", "~", "!"}, token)) {
            const Value value = operand();
            if (!value || token == "+") return value;
            return token == "-" ? -*value : token == "~" ? ~*value : uint64_t{*value == 0};
        }
        if (token == "true" || token == "false") return token == "true";
        if (uint64_t number = 0; llvm::isDigit(token.front()))
            return token.rtrim("uUlL").getAsInteger(0, number) ? Value() : number;
        // These enumerators have the numbers of the macros.
        if (token.starts_with("C_DT_") || token.starts_with("C_FORMAT_")) token.consume_front("C_");
        const auto definition = names_.find(token);
        if (definition == names_.end() || depth_ == kMaxDepth) return std::nullopt;
        return Evaluation(definition->second, names_, depth_ + 1).whole();
    }

    llvm::ArrayRef<std::string> rest_;
    const Definitions& names_;
    int depth_;
};

}  // namespace

Tokens tokens_in(const std::string& text) {
    const clang::LangOptions language;
    clang::Lexer lexer({}, language, text.data(), text.data(), text.data() + text.size());
    Tokens tokens;
    clang::Token token;
    for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token))
        tokens.emplace_back(lexer.getBufferLocation() - token.getLength(), token.getLength());
    return tokens;
}

std::optional<uint64_t> evaluate(llvm::ArrayRef<std::string> expression, const Definitions& names) {
    return Evaluation(expression, names, 0).whole();
}

}  // namespace davsim::cc
