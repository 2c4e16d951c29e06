#include "tools/cc/rewriter.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>

#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace davsim::cc {
namespace {

using Words = std::initializer_list<std::string_view>;
constexpr size_t kNowhere = std::string::npos;

struct Token {
    clang::tok::TokenKind kind = clang::tok::eof;
    std::string_view text;
    std::string_view gap;  // the white space and comments before it
    std::string output;    // what it becomes
};

std::vector<Token> lex(const std::string& text) {
    clang::LangOptions language;
    language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = language.CPlusPlus17 = true;
    language.LineComment = language.RawStringLiterals = true;
    language.CUDA = true;  // makes <<< and >>> tokens
    clang::Lexer lexer({}, language, text.data(), text.data(), text.data() + text.size());

    std::vector<Token> tokens;
    tokens.reserve(text.size() / 6);
    const char* previous_end = text.data();
    for (clang::Token token; tokens.empty() || tokens.back().kind != clang::tok::eof;) {
        lexer.LexFromRawLexer(token);
        const char* end = lexer.getBufferLocation();
        const char* start = end - token.getLength();
        // The lexer counts line continuations before a token as part of it.
        while (std::string_view(start, end).starts_with("\\\n") || std::string_view(start, end).starts_with("\\\r\n")) {
            start = std::find(start, end, '\n') + 1;
        }
        tokens.push_back({token.getKind(), {start, end}, {previous_end, start}, {start, end}});
        previous_end = end;
    }
    return tokens;
}

class Rewriter {
public:
    explicit Rewriter(const std::string& text)
        : tokens_(lex(text)), is_simt_library_(text.find("__SIMT_DEVICE_FUNCTIONS_DECL__") != kNowhere) {}

    std::string run() {
        for (size_t at = 0; at < tokens_.size(); ++at) {
            if (!may_start_a_rule(tokens_[at])) continue;
            if (is(at, {"["})) rewrite_execution_space(at);
            if (is(at, {"block_local", "workgroup_local"})) rewrite_storage(at);
            if (is(at, {"<<<"}) && !is(at - 1, {"operator"})) rewrite_launch(at);
            if (is(at, {"KERNEL_TASK_TYPE_DEFAULT"})) rewrite_task_type(at);
            if (is(at, {"if"})) rewrite_key_branch(at);
            if (is(at, {"const_cast"})) rewrite_literal_cast(at);
            if (is(at, {"__ubuf__", "__cbuf__", "__ca__", "__cb__", "__cc__", "__biasbuf__", "__fbuf__"}))
                rewrite_on_chip_variable(at);
            if (is(at, {"__ubuf__"})) rewrite_literal_in_ub(at);
            if (is(at, {"__ubuf__"})) rewrite_other_name_for_ub(at);
            if (is(at, {"__SIMT_DEVICE_FUNCTIONS_DECL__"})) rewrite_simt_qualifier(at);
            if (is(at, {"static"})) drop_restated_built_in(at);
            if (is(at, {"asm", "__asm", "__asm__"})) rewrite_assembly(at);
        }
        std::string result;
        std::string_view::iterator copied = tokens_.front().gap.begin();
        for (const Token& token : tokens_) {
            if (token.output == token.text) continue;
            result.append(copied, token.text.begin()).append(token.output);
            copied = token.text.end();
        }
        return result.append(copied, tokens_.back().text.end());
    }

private:
    static bool may_start_a_rule(const Token& token) {
        return token.kind == clang::tok::raw_identifier || token.kind == clang::tok::l_square ||
               token.kind == clang::tok::lesslessless;
    }

    // Positions before the first token wrap round, and like those after the last they match nothing.
    bool is(size_t at, Words words) const {
        return at < tokens_.size() && std::ranges::find(words, tokens_[at].text) != words.end();
    }
    bool is(size_t at, clang::tok::TokenKind kind) const { return at < tokens_.size() && tokens_[at].kind == kind; }

    bool is_name(size_t at) const {
        return is(at, clang::tok::raw_identifier) && !is(at - 1, {"define"}) &&
               !is(at, {"if", "else", "for", "while", "do", "switch", "return", "constexpr"});
    }

    // The bracket that pairs with the one at `at`, looking forwards or backwards.
    size_t partner(size_t at) const {
        const bool forwards = is(at, {"(", "["});
        for (int depth = 0; at < tokens_.size(); forwards ? ++at : --at) {
            depth += static_cast<int>(is(at, {"(", "["})) - static_cast<int>(is(at, {")", "]"}));
            if (depth == 0) return at;
        }
        return kNowhere;
    }

    // Removes tokens, and gives them back on one line. Their line breaks stay behind.
    std::string take(size_t first, size_t last) {
        std::string text;
        for (size_t at = first; at <= last; ++at) text.append(std::exchange(tokens_[at].output, "")).append(" ");
        return text;
    }

    // [aicore] marks device code. [aicore, host] marks code for both sides.
    void rewrite_execution_space(size_t open) {
        if (is(open + 1, {"aicore"}) && is(open + 2, {"]"})) {
            take(open, open + 2);
            const bool touches_a_word = (tokens_[open].gap.empty() && is(open - 1, clang::tok::raw_identifier)) ||
                                        (tokens_[open + 3].gap.empty() && is(open + 3, clang::tok::raw_identifier));
            tokens_[open].output = touches_a_word ? " __aicore " : "__aicore";
        } else if (is(open + 1, {"aicore", "host"}) && is(open + 2, {","}) && is(open + 3, {"aicore", "host"}) &&
                   is(open + 4, {"]"})) {
            take(open, open + 4);
            tokens_[open].output = " __both ";
        }
    }

    void rewrite_storage(size_t at) {
        if (is(at - 2, {"["}) && is(at - 1, {"["}) && is(at + 1, {"]"}) && is(at + 2, {"]"}))
            tokens_[at].output = R"(clang::annotate("davsim.block_local"))";
    }

    size_t start_of_template_arguments(size_t at) const {
        for (size_t depth = 0; at < tokens_.size() && !is(at, {";"}); --at) {
            if (is(at, {")", "]"})) at = partner(at);
            if (at == kNowhere) break;
            if (is(at, {">", ">>", ">>>"})) depth += tokens_[at].text.size();
            if (is(at, {"<"}) && --depth == 0) return at;
        }
        return kNowhere;
    }

    // The first token of the expression that ends at `at`, such as ns::k<T, 4>, table[i] or NAME(x).
    size_t start_of_callee(size_t at) const {
        if (is(at, {">", ">>", ">>>"})) {
            const size_t open = start_of_template_arguments(at);
            return open == kNowhere ? kNowhere : start_of_callee(open - 1);
        }
        if (is(at, {")", "]"})) {
            const size_t open = partner(at);
            return is_name(open - 1) || is(open - 1, {"]"}) ? start_of_callee(open - 1) : open;
        }
        if (!is_name(at)) return kNowhere;
        if (is(at - 1, {"template"})) --at;
        if (is(at - 1, {".", "->", "##"})) return start_of_callee(at - 2);
        if (is(at - 1, {"::"}))
            return is_name(at - 2) || is(at - 2, {">", ">>", ">>>"}) ? start_of_callee(at - 2) : at - 1;
        return at;
    }

    // The kernel stays an ordinary call, so overloads, deduction and conversions work as they do for any other.
    void rewrite_launch(size_t open) {
        size_t close = open + 1;
        while (close < tokens_.size() && !is(close, {">>>", ";"}))
            close = is(close, {"(", "["}) ? std::min(partner(close), tokens_.size()) + 1 : close + 1;
        const size_t callee = start_of_callee(open - 1);
        if (!is(close, {">>>"}) || callee == kNowhere) return;  // Clang explains what is wrong

        tokens_[open].output = tokens_[close].output = "";
        const std::string operands = take(open + 1, close - 1);
        tokens_[callee].output.insert(0,
                                      " ::davsim::configure_launch(__FILE__, __LINE__, " + operands + ") ? void() : ");
        if (is(close + 1, {"("})) rewrite_casts_to_tables(close + 1);
    }

    // T* converts to __gm__ T*, but T** does not convert to __gm__ T**, so an argument's cast to it gains the
    // qualifier.
    void rewrite_casts_to_tables(size_t open) {
        const size_t close = std::min(partner(open), tokens_.size());
        for (size_t at = open; at < close; ++at) {
            if (at > open && is(at, {"(", "["})) at = std::min(partner(at), close);
            if (at > open && !is(at, {","})) continue;
            const bool named_cast = is(at + 1, {"static_cast", "reinterpret_cast"});
            const size_t type = at + (named_cast ? 3 : 2);
            size_t end = type;
            while ((is(end, clang::tok::raw_identifier) && !is(end, {"__gm__"})) || is(end, {"::"})) ++end;
            if ((named_cast || is(at + 1, {"("})) && is(end, {"*"}) && is(end + 1, {"*"}) && is(end + 2, {")", ">"}))
                tokens_[type].output.insert(0, "__gm__ ");
        }
    }

    // The vendor's header defines this macro as nothing, and leaves its compiler to look for the name.
    void rewrite_task_type(size_t at) {
        if (is_name(at) && is(at + 1, {"("})) tokens_[at].output = "DAVSIM_TASK_TYPE_DEFAULT";
    }

    // In an operator, a choice by the tiling key alone becomes `if constexpr`.
    void rewrite_key_branch(size_t keyword) {
        if (!is(keyword + 1, {"("})) return;
        size_t at = keyword + 1;
        do {
            if (!is(at + 1, {"TILING_KEY_IS", "TILING_KEY_LIST"}) || !is(at + 2, {"("})) return;
            at = std::min(partner(at + 2), tokens_.size()) + 1;
        } while (is(at, {"||"}));
        if (is(at, {")"})) tokens_[keyword].output += " DAVSIM_BY_KEY";
    }

    // A const_cast cannot add an address space, as the vendor's can; a C cast does both.
    void rewrite_literal_cast(size_t at) {
        if (is(at + 1, {"<"}) && is(at + 2, {"__gm__"}) && is(at + 3, {"char"}) && is(at + 4, {"*"}) &&
            is(at + 5, {">"})) {
            tokens_[at].output = "";
            tokens_[at + 1].output = "(";
            tokens_[at + 5].output = ")";
        }
    }

    // A vector function's printf takes its format as `__ubuf__ const char* name = "..."`. Literals stay on the host
    // here.
    void rewrite_literal_in_ub(size_t qualifier) {
        size_t at = qualifier + 1;
        while (is(at, {"const", "char", "*"})) ++at;
        if (is(at + 1, {"="}) && is(at + 2, clang::tok::string_literal))
            tokens_[qualifier].output.assign(tokens_[qualifier].text.size(), ' ');
    }

    // The vendor's SIMT library has this on each function, and leaves its compiler to tell its sinf from the host's.
    void rewrite_simt_qualifier(size_t name) {
        if (is(name - 1, {"define"}) && is(name + 1, {"__aicore__", "__simt_callee__"}))
            tokens_[name + 1].output = "DAVSIM_SIMT_FUNCTION";
    }

    // That library also restates its compiler's built-ins, as static functions with no body. They would hide davsim's.
    void drop_restated_built_in(size_t first) {
        if (!is_simt_library_ || !tokens_[first].gap.ends_with('\n') ||
            !is(first + 1, {"__SIMT_DEVICE_FUNCTIONS_DECL__", "__callee__"}))
            return;
        size_t end = first;
        while (end < tokens_.size() && !is(end, {";", "{"})) ++end;
        if (is(end, {";"})) take(first, end);
    }

    bool starts_line(size_t at) const {
        const std::string_view gap = tokens_[at].gap;
        const size_t end = gap.find('\n');
        return at == 0 || (end != kNowhere && gap.substr(0, end).find('\\') == kNowhere);
    }

    size_t start_of_line(size_t at) const {
        while (!starts_line(at)) --at;
        return at;
    }

    // Directives before it do not count, and the body of a macro may be a statement.
    bool starts_statement(size_t at) const {
        if (at == 0 || is(at - 1, {"{", "}", ";"})) return true;
        const size_t line = start_of_line(at - 1);
        if (!is(line, {"#"})) return false;
        if (starts_line(at)) return starts_statement(line);
        const bool has_parameters = is(line + 3, {"("}) && tokens_[line + 3].gap.empty();
        return is(line + 1, {"define"}) && at - 1 == (has_parameters ? partner(line + 3) : line + 2);
    }

    bool is_alignment(size_t at) const {
        return is(at, {"__align__", "alignas", "__attribute__"}) && is(at + 1, {"("});
    }

    // The token after the type and the name that start at `at`, if they have no `*` or `&`.
    size_t end_of_variable(size_t at) const {
        const bool in_macro = is(start_of_line(at - 1), {"#"});
        int names = 0;
        for (int depth = 0; at < tokens_.size() && !is(at, {";", "{"}) && !(in_macro && starts_line(at)); ++at) {
            if (is_alignment(at) || (depth > 0 && is(at + 1, {"("}))) {
                at = std::min(partner(at + 1), tokens_.size());
            } else if (is(at, {"<", ">", ">>"})) {
                depth += is(at, {"<"}) ? 1 : -static_cast<int>(tokens_[at].text.size());
            } else if (depth == 0 && is(at, clang::tok::raw_identifier)) {
                ++names;
            } else if (depth <= 0 && !is(at, {"::"})) {
                break;
            }
        }
        return names >= 2 ? at : kNowhere;
    }

    // Clang gives no address space to an automatic variable, so `__ubuf__ T name[n];` becomes static.
    void rewrite_on_chip_variable(size_t qualifier) {
        size_t first = qualifier;
        bool has_storage = is(qualifier + 1, {"static", "extern"});
        while (true) {
            if (is(first - 1, {")"}) && is_alignment(partner(first - 1) - 1)) {
                first = partner(first - 1) - 1;
            } else if (is(first - 1, {"static", "extern", "inline", "const", "volatile"})) {
                has_storage |= is(--first, {"static", "extern", "inline"});
            } else {
                break;
            }
        }
        if (!starts_statement(first) || !is(end_of_variable(qualifier + 1), {"[", ";", ","})) return;
        if (is(qualifier, {"__ubuf__"})) tokens_[qualifier].output.insert(0, "DAVSIM_IN_UB ");
        if (!has_storage) tokens_[qualifier].output.insert(0, "static ");
    }

    // With --enable-simt, __ubuf__ is nothing, and a variable under another name for it would be each thread's own.
    // As an address space, it is an error there.
    void rewrite_other_name_for_ub(size_t qualifier) {
        const bool ends_line = is(qualifier + 1, clang::tok::eof) || starts_line(qualifier + 1);
        if (is(qualifier - 2, {"define"}) && !is(qualifier - 1, {"__local_mem__"}) && ends_line)
            tokens_[qualifier].output = "__attribute__((address_space(6)))";
    }

    // Device assembly is told from the host's by its "l" constraints.
    void rewrite_assembly(size_t keyword) {
        const size_t open = keyword + (is(keyword + 1, {"volatile", "__volatile__"}) ? 2 : 1);
        const size_t close = is(open, {"("}) ? partner(open) : kNowhere;
        if (close == kNowhere || !is(open + 1, clang::tok::string_literal)) return;
        size_t constraint = open + 2;
        while (constraint < close && !is(constraint, {R"("l")", R"("=l")", R"("+l")"})) ++constraint;
        if (constraint == close || !is(constraint + 1, {"("})) return;

        const std::string_view code = tokens_[open + 1].text;
        const std::string operand = take(constraint + 1, partner(constraint + 1));
        take(keyword, close);
        std::string& call = tokens_[keyword].output;
        if (code.starts_with("\"MOVEMASK") && code.find("MASK[0]") != kNowhere) {
            call = "::davsim::asm_move_mask_low" + operand;
        } else if (code.starts_with("\"MOVEMASK") && code.find("MASK[1]") != kNowhere) {
            call = "::davsim::asm_move_mask_high" + operand;
        } else if (code.starts_with("\"MOV %0, SYS_CNT")) {
            call = "::davsim::asm_read_counter" + operand;
        } else if (code.starts_with("\"MOV %0, PC")) {
            call = "::davsim::asm_read_pc" + operand;
        } else {
            call = "davsim_unsupported(nullptr, \"the assembly \" " + std::string(code) + ")";
        }
    }

    std::vector<Token> tokens_;
    bool is_simt_library_;
};

}  // namespace

std::string rewrite_source(const std::string& text) { return Rewriter(text).run(); }

}  // namespace davsim::cc
