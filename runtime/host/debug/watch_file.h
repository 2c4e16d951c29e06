// The file that kWatchVariable names, a sequence of CBOR items. `davsim run` writes the first, a list of watches. The
// runtime appends objects with "watch", an index into that list, and either "sighting" or, after each launch, "tally"
// and "process". A process's later tally includes its earlier ones.
#pragma once

#include <nlohmann/json.hpp>

#include "model/observers/watch/watch.h"

template <>
struct nlohmann::adl_serializer<std::vector<std::byte>> {
    static void to_json(json& to, const std::vector<std::byte>& bytes) {
        const auto* first = reinterpret_cast<const uint8_t*>(bytes.data());
        to = json::binary({first, first + bytes.size()});
    }
    static void from_json(const json& from, std::vector<std::byte>& bytes) {
        const auto* first = reinterpret_cast<const std::byte*>(from.get_binary().data());
        bytes.assign(first, first + from.get_binary().size());
    }
};

namespace davsim::model {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Watch, file, line, launches, blocks, cores, on_every_core, first, last)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WrittenArray, kind, origin, type, address, rows, stride, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sighting, kernel, launch, block, core, occurrence, cycle, is_complete, temporaries,
                                   arrays)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WatchTally, occurrences, ran_elsewhere, active_lines)

}  // namespace davsim::model

namespace davsim::host {

// It is discarded at the end of the file, which may be in the middle of an item if the program was killed.
inline nlohmann::json read_watch_item(std::istream& file) {
    return nlohmann::json::from_cbor(file, /*strict=*/false, /*allow_exceptions=*/false);
}

}  // namespace davsim::host
