// A preamble is the state of a parse once it has read the libraries that the source starts with. Clang's precompiled
// header holds most of that state. This is the rest, and what must stay the same for it to be of use.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "tools/support/input_list.h"

namespace davsim::cc {

// A path that the parse asked about.
struct PathLookup {
    std::string path;
    support::Found found = support::Found::Nothing;
    size_t first_alias = 0;  // the first lookup that led to the same file, which matters to `#pragma once`

    bool operator==(const PathLookup&) const = default;
};

// A file that it read, as rewritten.
struct ReadText {
    std::string name;  // the first by which it was included, which messages and line tables have
    size_t bytes = 0;
    uint64_t hash = 0;
    bool is_whole = true;  // or else it may go on in any way
};

struct OpenCondition {
    unsigned offset = 0;  // of its #if
    bool has_else = false;
};

// A file in which the parse goes on.
struct OpenFile {
    std::string name;
    unsigned included_at = 0;  // in the file before
    unsigned offset = 0;
    std::vector<OpenCondition> conditions;
    bool is_included_once = false;
};

// What our own actions had learnt.
struct SourceNotes {
    std::vector<std::string> spelt_names;  // of those that they ask about, which Clang forgets unless they are defined
    bool sides_differ = false;
};

// What has spoilt a source's earlier preambles, for its next one to avoid.
struct Lessons {
    std::set<std::string> edited_headers;
    bool instantiates_late = false;
};

struct Preamble {
    std::vector<PathLookup> lookups;
    std::vector<ReadText> texts;
    std::vector<OpenFile> open_files;  // the source first, and each includes the next
    // For -MD, each with whether it is a system header.
    std::vector<std::pair<std::string, bool>> dependencies;
    // Clang's numbers of the declarations that must reach the code generator in the source's order.
    std::vector<uint64_t> ordered_declarations;
    std::vector<uint64_t> unused_private_fields;  // likewise, for that warning
    std::set<std::string> names_in_instances;     // from instantiate_early
    SourceNotes notes;
    Lessons lessons;
};

}  // namespace davsim::cc
