// Which lines of a kernel are its author's to change.
#pragma once

#include <map>
#include <set>
#include <string>

#include "model/observers/advice/script.h"

namespace davsim::model {

// The innermost frame that is not a library's, or else the outermost.
const isa::Site* own_site(const isa::Site* site);
inline bool is_in_library(const isa::Site* site) { return own_site(site) != site; }
// The library's function that the author's line calls. Empty if there is none.
std::string_view library_call(const isa::Site* site);
// Whether it is part of Ascend C's Matmul, whose copies and buffers follow its tiling.
bool is_in_matmul(const isa::Site* site);
// Whether the author wrote this wait or barrier, and it is not just a part of some larger call.
bool is_own_synchronisation(const isa::Site* site);

// The same text for the author's line, whoever calls it.
std::string line_key(const isa::Site* site);
// As messages name the author's line: without its folder, or as "line 12" if `from` is in the same file.
std::string name_of_line(const isa::Site* site, const isa::Site* from);

// The ways by which a script reaches each of the author's lines.
class Callers {
public:
    explicit Callers(const Script& script);
    void add(const isa::Site* site);

    // The innermost of the author's frames that sets this way to the line apart from all others.
    const isa::Site* telling_frame(const isa::Site* site) const;

private:
    std::set<const isa::Site*> seen_;
    std::multimap<std::string, const isa::Site*> by_line_;
};

}  // namespace davsim::model
