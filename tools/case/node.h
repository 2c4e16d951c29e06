// A value of a case file, which knows its line and can refuse what it is not.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace davsim::cases {

// Every accessor throws BadInput, with the file, the line and what was expected.
struct Node {
    // No file has an Address: it leads into a region that a case in memory brings along.
    enum class Kind { Bool, Integer, Real, String, List, Table, Address };

    Kind kind = Kind::Table;
    std::string key;  // in its table; a list's items have the list's
    std::shared_ptr<const std::string> file;
    uint32_t line = 1;  // 0 for a value from no file, and then `file` says in words where it is from
    int64_t whole = 0;  // of a Bool or an Integer, or an Address's region
    double real = 0;
    std::string letters;
    std::vector<Node> items;  // of a List or a Table, in the file's order
    uint64_t offset = 0;      // of an Address

    // FILE:LINE
    std::string origin() const;
    [[noreturn]] void refuse(std::string_view problem) const;
    [[noreturn]] void refuse_as_not(std::string_view expected) const;
    // The value as a name or a message shows it.
    std::string text() const;

    bool is_number() const { return kind == Kind::Integer || kind == Kind::Real; }
    int64_t integer(int64_t least, int64_t most = INT64_MAX) const;
    double number() const;
    const std::string& string() const;
    // Relative to the case file.
    std::filesystem::path path() const;
    const std::vector<Node>& list() const;
    const std::vector<Node>& table() const;

    // A table's member, or null.
    const Node* find(std::string_view name) const;
    void allow_keys(const std::vector<std::string>& known) const;
};

// The file's top table.
Node read_nodes(const std::filesystem::path& file);

// "; did you mean 'x'?" if one of `known` is near, and otherwise a list of them.
std::string suggest(std::string_view given, const std::vector<std::string>& known);

}  // namespace davsim::cases
