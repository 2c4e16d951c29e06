// What objects define and lack, and which source looks as if it defined a symbol.
#pragma once

#include <filesystem>
#include <set>
#include <string>

namespace davsim::operators {

// As the linker spells them. Those of the C and C++ libraries are never among the needed.
struct Symbols {
    std::set<std::string> defined, needed;
};

// Of an object or a shared library.
Symbols symbols_of(const std::filesystem::path& file);

// As C++ spells it.
std::string demangled(const std::string& symbol);

// The last two parts of a symbol's name, such as Tiler and Run for optiling::Tiler::Run(int).
class SourceName {
public:
    explicit SourceName(const std::string& symbol);

    // From 0 for a source that cannot define it. Only compiling the source settles it.
    int likelihood_in(std::string_view text) const;

private:
    std::string scope_, name_;
    bool is_function_ = false;
};

}  // namespace davsim::operators
