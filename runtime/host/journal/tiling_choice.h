// The part of the journal that the tiling library writes.
#pragma once

#include <string>

namespace davsim::host {

void journal_tiling_choice(const std::string& choice);

}  // namespace davsim::host
