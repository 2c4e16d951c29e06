// How the tiling library speaks to the user.
#pragma once

#include <string>
#include <string_view>

namespace davsim::tiling {

// Tells the run's summary of a choice that the vendor's library may make otherwise.
void note_choice(const std::string& choice);

// Prints why a call failed. Programs may search by trial, so only the first few reasons are printed, each once.
void warn(std::string_view call, std::string_view reason);

}  // namespace davsim::tiling
