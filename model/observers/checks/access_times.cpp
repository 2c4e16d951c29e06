#include "model/observers/checks/access_times.h"

#include <bit>

namespace davsim::model {
namespace {

// A step is a signed LEB128 number: seven bits to a byte, and the eighth says that more follow.
constexpr int kStepBits = 7;
constexpr uint8_t kMoreFollow = 1 << kStepBits, kStepSign = kMoreFollow / 2;

void put_step(int64_t step, std::deque<uint8_t>& bytes) {
    for (; step < -kStepSign || step >= kStepSign; step >>= kStepBits) bytes.push_back(step | kMoreFollow);
    bytes.push_back(step & ~kMoreFollow);
}

int64_t take_step(std::deque<uint8_t>::const_iterator& next) {
    const uint8_t byte = *next++;
    if (byte < kMoreFollow) return (byte ^ kStepSign) - kStepSign;
    return take_step(next) * kMoreFollow + (byte - kMoreFollow);
}

}  // namespace

void AccessTimes::add(uint32_t epoch, const Execution& execution) {
    if (execution.pipe.index() >= logs_.size()) logs_.resize(execution.pipe.index() + 1);
    Log& log = logs_[execution.pipe.index()];
    if (epoch == log.latest.epoch) return end_latest(execution.pipe, execution.end);
    for (const auto member : {&Entry::epoch, &Entry::site, &Entry::start, &Entry::end})
        put_step(static_cast<int64_t>(log.latest.*member - log.stored.*member), log.steps);
    log.stored = log.latest;
    log.latest = {epoch, std::bit_cast<uint64_t>(execution.site), execution.start, execution.end};
}

std::optional<Execution> AccessTimes::find(PipeId pipe, uint32_t epoch) const {
    if (epoch == 0 || pipe.index() >= logs_.size()) return std::nullopt;
    const Log& log = logs_[pipe.index()];
    Entry entry;
    for (auto next = log.steps.begin(); next != log.steps.end() && entry.epoch < epoch;) {
        for (const auto member : {&Entry::epoch, &Entry::site, &Entry::start, &Entry::end})
            entry.*member += take_step(next);
    }
    if (entry.epoch < epoch) entry = log.latest;
    if (entry.epoch != epoch) return std::nullopt;
    return Execution{pipe, std::bit_cast<const isa::Site*>(entry.site), entry.start, entry.end};
}

}  // namespace davsim::model
