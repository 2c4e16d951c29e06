#include "tools/operator/host/symbols.h"

#include <dlfcn.h>
#include <elf.h>

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <cctype>
#include <cstring>
#include <optional>
#include <utility>

#include "tools/binary/elf_file.h"

namespace davsim::operators {
namespace {

constexpr size_t kNone = std::string::npos;

bool is_word_letter(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

// This process has the C library, but maybe only the parts of the C++ library that it uses.
bool is_standard(const std::string& symbol) {
    if (!symbol.starts_with("_Z")) return symbol.starts_with('_') || dlsym(RTLD_DEFAULT, symbol.c_str()) != nullptr;
    const std::string_view rest =
        std::string_view(symbol).substr(std::min(symbol.find_first_not_of("_ZNKTVIR"), symbol.size()));
    // In mangled names these are std::, GCC's namespaces, new and delete.
    return rest.starts_with('S') || rest.starts_with("9__gnu") || rest.starts_with("10__cxxabi") ||
           symbol.starts_with("_Zn") || symbol.starts_with("_Zd") || dlsym(RTLD_DEFAULT, symbol.c_str()) != nullptr;
}

// What follows the brackets with which `text` starts, if it does, and the blanks after them.
std::string_view after_brackets(std::string_view text, char open, char close) {
    size_t at = 0;
    for (int depth = 0; at < text.size() && (depth > 0 || (at == 0 && text[0] == open)); ++at)
        depth += (text[at] == open ? 1 : 0) - (text[at] == close ? 1 : 0);
    return text.substr(std::min(text.find_first_not_of(" \t\r\n", at), text.size()));
}

// After a function's name: its parameters, and then a body, an initialiser or a word such as const.
bool starts_a_definition(std::string_view text, bool is_special_member) {
    text = after_brackets(text, '<', '>');
    if (!text.starts_with('(')) return false;
    text = after_brackets(text, '(', ')');
    if (text.empty() || text.starts_with("==")) return false;
    return is_word_letter(text[0]) || text[0] == '{' || text[0] == '=' || text.starts_with("//") ||
           text.starts_with("/*") || text.starts_with("-> ") || (is_special_member && text[0] == ':');
}

// What precedes a name on its line. Many operators have a private copy of a common function.
bool keeps_it_private(std::string_view before) {
    const std::string_view line = before.substr(before.find_last_of("\n;{}") + 1);
    return line.find("static ") != kNone || line.find("inline ") != kNone;
}

// The name before the :: with which `text` ends, if it does. It is empty for a template's.
std::optional<std::string_view> qualifier_after(std::string_view text) {
    if (text.ends_with('~')) text.remove_suffix(1);
    if (!text.ends_with("::")) return std::nullopt;
    text.remove_suffix(2);
    return std::string_view(std::find_if_not(text.rbegin(), text.rend(), is_word_letter).base(), text.end());
}

// As in `namespace outer::name {`, and not in `using namespace name;`.
bool opens_namespace(std::string_view text, const std::string& name) {
    constexpr std::string_view kKeyword = "namespace ";
    for (size_t at = text.find(kKeyword); at != kNone; at = text.find(kKeyword, at + 1)) {
        const size_t end = text.find_first_of("{;=", at);
        if (end == kNone || text[end] != '{') continue;
        const std::string_view names = text.substr(at, text.find_last_not_of(" \t\r\n", end - 1) + 1 - at);
        if (names.ends_with(' ' + name) || names.ends_with("::" + name)) return true;
    }
    return false;
}

}  // namespace

Symbols symbols_of(const std::filesystem::path& file) {
    binary::ElfFile elf(file);
    const std::vector<binary::ElfFile::Section> sections = elf.sections();
    const auto contents = [&](const char* name) {
        const auto found = std::ranges::find(sections, name, &binary::ElfFile::Section::name);
        return found == sections.end() ? "" : elf.read(found->offset, found->bytes);
    };
    const bool is_library = file.extension() == ".so";
    const std::string table = contents(is_library ? ".dynsym" : ".symtab");
    const std::string names = contents(is_library ? ".dynstr" : ".strtab");

    Symbols symbols;
    for (size_t at = 0; at + sizeof(Elf64_Sym) <= table.size(); at += sizeof(Elf64_Sym)) {
        Elf64_Sym entry;
        std::memcpy(&entry, &table[at], sizeof entry);
        if (ELF64_ST_BIND(entry.st_info) == STB_LOCAL || entry.st_name >= names.size()) continue;
        const std::string name = &names[entry.st_name];
        if (entry.st_shndx != SHN_UNDEF) {
            symbols.defined.insert(name);
        } else if (!is_library && !is_standard(name)) {
            symbols.needed.insert(name);
        }
    }
    return symbols;
}

std::string demangled(const std::string& symbol) {
    return symbol.starts_with("_Z") ? boost::core::demangle(symbol.c_str()) : symbol;
}

SourceName::SourceName(const std::string& symbol) {
    const std::string whole = demangled(symbol);
    int depth = 0;
    bool in_word = false;
    for (const char letter : whole) {
        if (depth == 0 && !is_word_letter(letter) && name_ == "operator") return;
        is_function_ = depth == 0 && letter == '(';
        if (is_function_) return;
        if (letter == '<' || letter == '[') ++depth;
        if (letter == '>' || letter == ']') --depth;
        const bool continues = std::exchange(in_word, depth == 0 && is_word_letter(letter));
        if (in_word && !continues) scope_ = std::exchange(name_, "");
        if (in_word) name_ += letter;
        if (depth == 0 && letter == ' ') name_.clear();  // it was a return type, or a word such as "vtable"
    }
    // A class's tables come with its first member that is not inline.
    if (symbol.starts_with("_ZT")) scope_ = name_ + "::";
}

int SourceName::likelihood_in(std::string_view text) const {
    bool is_defined = false;
    for (size_t at = text.find(name_); at != kNone && !name_.empty(); at = text.find(name_, at + 1)) {
        const std::string_view before = text.substr(0, at), after = text.substr(at + name_.size());
        if ((at > 0 && is_word_letter(before.back())) || after.empty() || is_word_letter(after[0])) continue;
        if (is_function_ && (!starts_a_definition(after, name_ == scope_) || keeps_it_private(before))) continue;
        const std::optional<std::string_view> qualifier = qualifier_after(before);
        if (qualifier == scope_) return 3;
        is_defined |= !qualifier || qualifier->empty();
    }
    if (!is_defined || text.find(scope_) == kNone) return 0;
    return opens_namespace(text, scope_) ? 2 : 1;
}

}  // namespace davsim::operators
