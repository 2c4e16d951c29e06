#include "runtime/host/journal/advice_json.h"

namespace davsim::host {

Json json_of(const std::vector<model::Advice>& advice, model::Cycles cycles) {
    Json list = Json::array();
    for (const model::Advice& one : advice) {
        Json entry = {{"kind", one.kind}};
        entry.update(source_of(one.frames));
        entry["message"] = one.message;
        entry["predicted_cycles"] = one.cycles;
        entry["gain"] = 1 - static_cast<double>(one.cycles) / static_cast<double>(cycles);
        entry["frames"] = json_of(one.frames);
        list.push_back(std::move(entry));
    }
    return list;
}

}  // namespace davsim::host
