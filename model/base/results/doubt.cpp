#include "model/base/results/doubt.h"

#include <array>

namespace davsim::model {
namespace {

struct Wording {
    std::string_view name, message;
};

constexpr std::array<Wording, 6> kWordings = {{
    {"short-launch", "The launch is short, and a card's time to start one varies by a few microseconds."},
    {"scalar-code", "Scalar code takes most of its time, and the vendor's compiler may make other code."},
    {"small-copies", "Small copies take much of its time, and few measurements of those are public."},
    {"hand-overs", "Its cube and vector cores wait for each other, and those waits are fitted to one kernel."},
    {"unmeasured-work", "Sorts, transposes or multidimensional copies take much of its time, at an unsure pace."},
    {"threads", "It runs SIMT code, whose timing rests on few measurements."},
}};

}  // namespace

std::string_view name_of(Doubt doubt) { return kWordings.at(static_cast<size_t>(doubt)).name; }

std::string_view message_of(Doubt doubt) { return kWordings.at(static_cast<size_t>(doubt)).message; }

}  // namespace davsim::model
