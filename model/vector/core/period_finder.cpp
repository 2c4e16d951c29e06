#include "model/vector/core/period_finder.h"

#include <optional>
#include <ranges>

namespace davsim::model {

void PeriodFinder::begin_loop(uint8_t depth, uint32_t instruction) {
    if (depth >= loops_.size()) loops_.resize(depth + 1);
    loops_[depth].begin = instruction;
    loops_[depth].checkpoints.clear();
}

Progress PeriodFinder::skippable(uint8_t depth, Progress at, uint64_t fingerprint,
                                 const std::function<Snapshot()>& take_snapshot) {
    if (depth >= loops_.size()) return {};
    Loop& loop = loops_[depth];
    std::optional<Snapshot> snapshot;
    for (const Checkpoint& checkpoint : std::views::reverse(loop.checkpoints)) {
        if (checkpoint.fingerprint != fingerprint) continue;
        if (!snapshot) snapshot = take_snapshot();
        if (checkpoint.snapshot != *snapshot) continue;
        if (const Progress repeats = repeats_of(checkpoint, at); repeats.instructions > 0) return repeats;
    }
    if (wants_checkpoint(loop, at.instructions))
        loop.checkpoints.push_back({at, fingerprint, snapshot ? std::move(*snapshot) : take_snapshot()});
    return {};
}

// They lie ever further apart, so that a loop which never settles pays for few.
bool PeriodFinder::wants_checkpoint(const Loop& loop, uint32_t instruction) {
    constexpr uint32_t kLeastSpacing = 128;
    const uint32_t latest = loop.checkpoints.empty() ? loop.begin : loop.checkpoints.back().at.instructions;
    return instruction - latest >= std::max(kLeastSpacing, (latest - loop.begin) / 4);
}

Progress PeriodFinder::repeats_of(const Checkpoint& earlier, Progress at) const {
    const Progress period{at.instructions - earlier.at.instructions, at.cycles - earlier.at.cycles};
    if (period.instructions == 0) return {};
    // A period looks at the code from the oldest instruction that the core holds, up to the one that it cannot take
    // yet.
    const uint32_t held = earlier.snapshot.oldest_age();
    const uint32_t end =
        end_of_repetition(code_, at.instructions - held, period.instructions, held + period.instructions);
    if (end <= at.instructions) return {};
    const uint32_t periods = (end - 1 - at.instructions) / period.instructions;
    return {periods * period.instructions, periods * period.cycles};
}

}  // namespace davsim::model
