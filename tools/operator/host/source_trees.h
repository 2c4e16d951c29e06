// The C++ files of an operator's folder, and of the further trees on which it may draw.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace davsim::operators {

inline constexpr const char* kSourcesVariable = "DAVSIM_OPERATOR_SOURCES";

// The repository that holds the operator's `folder`, if there is one, then `named`, then those of the variable.
// All are canonical. Throws BadInput for one that is no folder.
std::vector<std::filesystem::path> further_trees(const std::filesystem::path& folder,
                                                 const std::vector<std::filesystem::path>& named);

// How to name a tree, as the end of a sentence.
std::string how_to_add_a_tree();

// How many leading characters two paths share, up to the last slash among them.
size_t nearness(std::string_view one, std::string_view other);

// Paths are absolute strings here, since there are many thousands.
class SourceTrees {
public:
    SourceTrees(const std::filesystem::path& folder, const std::vector<std::filesystem::path>& trees);

    // Changes when a file comes, goes or is written.
    const std::string& stamp() const { return stamp_; }
    // Those that may be host code, in order.
    const std::set<std::string>& sources() const { return sources_; }
    // The files whose paths end in a slash and `name`.
    std::vector<std::string> ending_in(const std::string& name) const;
    // Whether the folder is, or lies in, one whose op_host has sources.
    bool belongs_to_an_operator(std::string_view folder) const;

    const std::string& text_of(const std::string& file);

private:
    void walk(const std::string& folder, bool may_be_host);
    void add(const std::string& file, std::string_view name, bool may_be_host);

    std::set<std::string> walked_, sources_;
    std::set<std::string, std::less<>> operator_folders_;
    std::multimap<std::string, std::string, std::less<>> by_name_;
    std::map<std::string, std::string> texts_;
    size_t digest_ = 0;
    std::string stamp_;
};

}  // namespace davsim::operators
