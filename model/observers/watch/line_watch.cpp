#include "model/observers/watch/line_watch.h"

namespace davsim::model {

void LineWatch::on(const CoreJoined& event) {
    place_.core = event.core.index();
    cores_.try_emplace(place_.core, line_, gm_, event.memories, place_);
}

void LineWatch::on(const LaunchEnded& /*event*/) {
    for (auto& [index, each] : cores_) each.show_all();
    cores_.clear();
    line_.forget_sites();
}

}  // namespace davsim::model
