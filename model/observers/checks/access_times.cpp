#include "model/observers/checks/access_times.h"

#include <bit>
#include <utility>

namespace davsim::model {

template <typename Visit>
void AccessTimes::Half::read(Visit visit) const {
    Entry entry;
    for (size_t next = 0; next != steps.end(); visit(entry)) {
        for (const auto member : {&Entry::epoch, &Entry::site, &Entry::start, &Entry::end})
            entry.*member += steps.read(next);
    }
}

AccessTimes::Log& AccessTimes::log_of(PipeId pipe) {
    if (pipe.index() >= logs_.size()) logs_.resize(pipe.index() + 1);
    return logs_[pipe.index()];
}

void AccessTimes::add(uint32_t epoch, const Execution& execution) {
    Log& log = log_of(execution.pipe);
    if (epoch == log.latest.epoch) return end_latest(execution.pipe, execution.end);
    Half& half = log.newer;
    const size_t bytes = half.steps.end();
    for (const auto member : {&Entry::epoch, &Entry::site, &Entry::start, &Entry::end})
        half.steps.push_back(static_cast<int64_t>(log.latest.*member - half.last.*member));
    half.last = log.latest;
    log.latest = {epoch, std::bit_cast<uint64_t>(execution.site), execution.start, execution.end};
    newer_bytes_ += half.steps.end() - bytes;
    if (newer_bytes_ >= half_bytes_) forget_older_half();
}

void AccessTimes::keep(PipeId pipe, uint32_t epoch) { log_of(pipe).kept.try_emplace(epoch); }

void AccessTimes::forget_older_half() {
    for (Log& log : logs_) {
        const Half forgotten = std::exchange(log.older, std::exchange(log.newer, {}));
        if (log.kept.empty()) continue;
        forgotten.read([&](const Entry& entry) {
            if (const auto kept = log.kept.find(entry.epoch); kept != log.kept.end()) kept->second = entry;
        });
    }
    newer_bytes_ = 0;
}

std::optional<Execution> AccessTimes::find(PipeId pipe, uint32_t epoch) const {
    if (epoch == 0 || pipe.index() >= logs_.size()) return std::nullopt;
    const Log& log = logs_[pipe.index()];
    std::optional<Execution> found;
    const auto consider = [&](const Entry& entry) {
        if (entry.epoch == epoch) found = {pipe, std::bit_cast<const isa::Site*>(entry.site), entry.start, entry.end};
    };
    if (const auto kept = log.kept.find(epoch); kept != log.kept.end()) consider(kept->second);
    log.older.read(consider);
    if (!found) log.newer.read(consider);
    consider(log.latest);
    return found;
}

}  // namespace davsim::model
