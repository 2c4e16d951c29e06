// Finds waits that order nothing or too much, and those that only guard a buffer's reuse. The race checker is the
// judge: a wait orders whatever races once it is gone.
#include <fmt/format.h>

#include <bit>

#include "model/observers/advice/advisers.h"
#include "model/observers/advice/places.h"
#include "model/observers/advice/second_buffers.h"
#include "model/observers/advice/sync_points.h"

namespace davsim::model {
namespace {

using Kind = SyncPoint::Kind;
using Races = std::vector<Race>;

class Adviser {
public:
    explicit Adviser(const Subject& subject)
        : script_(subject.script),
          retimer_(subject.retimer),
          blocks_(subject.script.blocks.size()),
          given_(subject.script, retimer_.resident_blocks()) {}

    Proposals advise() {
        const std::optional<Retimer::Outcome> as_given = retimer_.run(given_.script(blocks_), blocks_, true);
        if (!as_given || may_hide_races(as_given->races)) return {};
        cycles_ = as_given->cycles;
        for (const Race& race : as_given->races) known_races_.emplace(race.earlier.site, race.later.site);

        Proposals proposals = advise_on_buffers();
        for (size_t point = 0; point < given_.points().size(); ++point) {
            if (std::optional<Proposal> proposal = advise_on(point)) proposals.push_back(*proposal);
        }
        return proposals;
    }

private:
    // A replay knows only roughly what threads touch. A race that comes of that may hide one that a change would bring.
    bool may_hide_races(const Races& races) const {
        std::set<const isa::Site*> calls;
        for_each_command(script_, [&](const Command& command) {
            if (std::holds_alternative<ThreadsCall>(command.action)) calls.insert(command.site);
        });
        return std::ranges::any_of(races, [&](const Race& race) {
            return calls.contains(race.earlier.site) || calls.contains(race.later.site);
        });
    }

    // That the kernel as given does not have. Nothing if that cannot be told.
    std::optional<Races> new_races(const SyncScript& changed, size_t blocks, Cycles* cycles = nullptr) {
        std::optional<Retimer::Outcome> result = retimer_.run(changed.script(blocks), blocks, true);
        if (!result) return std::nullopt;
        if (cycles != nullptr) *cycles = result->cycles;
        std::erase_if(result->races,
                      [&](const Race& race) { return known_races_.contains({race.earlier.site, race.later.site}); });
        return result->races;
    }

    // One block is enough to tell what a point is for.
    std::optional<Races> races_without(SyncScript script, size_t point) {
        script.remove(point);
        return new_races(script, 1);
    }

    // The fewest flags that do the work of a barrier on all pipes. A race may hide another, so it takes some rounds.
    std::optional<SyncScript::Pairs> flags_for(const SyncScript& script, size_t point) {
        SyncScript::Pairs pairs;
        const auto races_with = [&](const SyncScript::Pairs& flags) {
            SyncScript narrowed = script;
            narrowed.narrow(point, flags);
            return new_races(narrowed, 1);
        };
        for (std::optional<Races> races = races_with(pairs); !races || !races->empty(); races = races_with(pairs)) {
            const size_t before = pairs.size();
            for (const Race& race : races.value_or(Races())) {
                if (race.on_one_core()) pairs.emplace(race.earlier.id.pipe, race.later.id.pipe);
            }
            if (pairs.size() == before) return std::nullopt;
        }
        for (const auto& pair : SyncScript::Pairs(pairs)) {
            pairs.erase(pair);
            if (const std::optional<Races> races = races_with(pairs); !races || !races->empty()) pairs.insert(pair);
        }
        return pairs;
    }

    // Takes the point out, or narrows it, if that is safe. Gives what is left of it.
    std::optional<SyncScript::Pairs> trim(SyncScript& script, size_t point) {
        const Kind kind = script.points()[point].kind;
        std::optional<SyncScript::Pairs> pairs;
        if (kind == Kind::BarrierAll) {
            pairs = flags_for(script, point);
        } else if (kind != Kind::CrossCore) {
            if (const std::optional<Races> races = races_without(script, point); races && races->empty())
                pairs.emplace();
        }
        if (pairs) script.narrow(point, *pairs);
        return pairs;
    }

    std::optional<Proposal> advise_on(size_t number) {
        const SyncPoint point = given_.points()[number];
        // A queue's locks, and the waits inside a library's larger calls, are not the author's to remove.
        if (point.kind == Kind::Lock || !is_own_synchronisation(point.site)) return std::nullopt;
        SyncScript changed = given_;
        const std::optional<SyncScript::Pairs> left = trim(changed, number);
        if (!left) return std::nullopt;
        Cycles cycles = 0;
        const std::optional<Races> races = new_races(changed, blocks_, &cycles);
        if (!races || !races->empty()) return std::nullopt;

        if (left->empty()) {
            const std::string what = point.kind == Kind::Flag
                                         ? fmt::format("flag from {} to {}", name_of(point.from), name_of(point.to))
                                         : fmt::format("pipe_barrier(PIPE_{})", name_of(point.to));
            return Proposal{"needless-sync", point.site,
                            fmt::format("This {} orders no accesses that are not ordered already. Remove it.", what),
                            saving(cycles_, cycles)};
        }
        std::vector<std::string> names;
        for (const auto& [from, to] : *left) {
            names.push_back(from == to ? fmt::format("pipe_barrier(PIPE_{})", name_of(to))
                                       : fmt::format("a flag from {} to {}", name_of(from), name_of(to)));
        }
        return Proposal{
            "broad-barrier", point.site,
            fmt::format("This pipe_barrier(PIPE_ALL) stops every pipe, where {} would do.", fmt::join(names, " and ")),
            saving(cycles_, cycles)};
    }

    // Whether it hands over no data, and only keeps a buffer from being written too early.
    static bool guards_reuse(const SyncPoint& point, const Races& races) {
        const auto hands_over = [&](const Race& race) {
            if (race.on_one_core()) return race.later.kind != AccessKind::Write || race.space == isa::Space::GM;
            const Race::Party& waiter = race.earlier.id.core.is_cube == point.on_cube ? race.earlier : race.later;
            return point.kind == Kind::CrossCore ? waiter.kind != AccessKind::Write : race.space == isa::Space::GM;
        };
        return !races.empty() && std::ranges::none_of(races, hands_over);
    }

    Proposals advise_on_buffers() {
        SyncScript lean = given_;
        for (size_t point = 0; point < given_.points().size(); ++point) trim(lean, point);

        SyncScript doubled = lean;
        std::vector<Reuse> reuses;
        for (size_t number = 0; number < lean.points().size(); ++number) {
            const SyncPoint& point = lean.points()[number];
            if (lean.is_removed(number) || point.kind == Kind::Barrier || point.kind == Kind::BarrierAll) continue;
            if (std::popcount(point.ids) > 1) continue;
            const std::optional<Races> races = races_without(lean, number);
            if (!races || !guards_reuse(point, *races)) continue;
            doubled.add_credit(number);
            reuses.push_back({point.site, *races});
        }
        if (reuses.empty()) return {};

        const std::optional<Cycles> trimmed = retimer_.cycles(lean.script(blocks_)),
                                    cycles = retimer_.cycles(doubled.script(blocks_));
        // The gain must come from the buffers, and not only from the trimming.
        if (!trimmed || saving(*trimmed, cycles) * 100 < cycles_) return {};
        return {second_buffers_for(reuses, script_, saving(cycles_, cycles))};
    }

    const Script& script_;
    Retimer& retimer_;
    size_t blocks_;
    SyncScript given_;
    Cycles cycles_ = 0;
    std::set<std::pair<const isa::Site*, const isa::Site*>> known_races_;
};

}  // namespace

Proposals advise_on_synchronisation(const Subject& subject) { return Adviser(subject).advise(); }

}  // namespace davsim::model
