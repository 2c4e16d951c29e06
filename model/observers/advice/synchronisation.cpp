// Finds waits that order nothing or too much, and those that only guard a buffer's reuse. The race checker is the
// judge: a wait orders whatever races once it is gone.
#include <fmt/format.h>

#include <bit>

#include "model/observers/advice/advisers.h"
#include "model/observers/advice/places.h"
#include "model/observers/advice/second_buffers.h"

namespace davsim::model {
namespace {

using Kind = SyncPoint::Kind;
using Races = std::vector<Race>;

class Adviser {
public:
    Adviser(const Subject& subject, const SyncScript& given)
        : script_(subject.script),
          path_(subject.path),
          retimer_(subject.retimer),
          baseline_(subject.flagged),
          blocks_(subject.script.blocks.size()),
          given_(given) {}

    Proposals advise() {
        if (may_hide_races()) return {};
        Proposals proposals = advise_on_buffers();
        for (size_t point = 0; point < given_.points().size(); ++point) {
            if (std::optional<Proposal> proposal = advise_on(point)) proposals.push_back(*proposal);
        }
        return proposals;
    }

private:
    // A replay knows only roughly what threads touch. A race that comes of that may hide one that a change would bring.
    bool may_hide_races() {
        std::set<const isa::Site*> calls;
        for_each_command(script_, [&](const Command& command) {
            if (std::holds_alternative<ThreadsCall>(command.action)) calls.insert(command.site);
        });
        if (calls.empty()) return false;
        const std::optional<Retimer::Outcome>& outcome = as_given(blocks_);
        return !outcome || std::ranges::any_of(outcome->races, [&](const Race& race) {
            return calls.contains(race.earlier.site) || calls.contains(race.later.site);
        });
    }

    // Of the first `blocks` blocks, with their races.
    const std::optional<Retimer::Outcome>& as_given(size_t blocks) {
        const auto [known, is_new] = as_given_.try_emplace(blocks);
        if (is_new) known->second = retimer_.run(given_.unchanged(), blocks, true);
        return known->second;
    }

    // That the kernel as given does not have. Nothing if that cannot be told.
    std::optional<Races> new_races(const SyncScript& changed, size_t blocks) {
        std::optional<Retimer::Outcome> result = retimer_.run(changed.script(blocks), blocks, true);
        if (!result) return std::nullopt;
        if (result->races.empty()) return Races();
        const std::optional<Retimer::Outcome>& given = as_given(blocks);
        if (!given) return std::nullopt;
        std::erase_if(result->races, [&](const Race& race) {
            return std::ranges::any_of(given->races, [&](const Race& known) {
                return known.earlier.site == race.earlier.site && known.later.site == race.later.site;
            });
        });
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

    // False only where the path shows that it does not pass the point, or not for long.
    bool may_be_critical(const SyncPoint& point) const {
        if (point.kind == Kind::Barrier) {
            return baseline_.may_be_worthwhile(path_.of(Cause::Latency, point.to) +
                                               path_.of(Cause::Synchronisation, point.to));
        }
        const bool sets_take_time =
            point.kind == Kind::Flag && point.from != isa::Pipe::S && retimer_.settings().flag_latency > 0;
        return !sets_take_time || path_.of(Cause::Synchronisation, point.set_sites) > 0;
    }

    bool helps_one_block(const SyncScript& changed) {
        const std::optional<Retimer::Outcome>& given = as_given(1);
        return !given || baseline_.may_be_worthwhile(saving(given->cycles, retimer_.cycles(changed.script(1))));
    }

    std::optional<Proposal> advise_on(size_t number) {
        const SyncPoint point = given_.points()[number];
        // A queue's locks, and the waits inside a library's larger calls, are not the author's to remove.
        if (point.kind == Kind::Lock || !is_own_synchronisation(point.site)) return std::nullopt;
        SyncScript changed = given_;
        const std::optional<SyncScript::Pairs> left = trim(changed, number);
        if (!left) return std::nullopt;
        const bool may_gain = may_be_critical(point) || helps_one_block(changed);
        const Cycles saved = may_gain ? baseline_.saved_by(changed.script(blocks_)) : 0;
        // Looking for races in all blocks takes several times as long as timing them.
        if (baseline_.is_worthwhile(saved)) {
            const std::optional<Races> races = new_races(changed, blocks_);
            if (!races || !races->empty()) return std::nullopt;
        }

        if (left->empty()) {
            const std::string what = point.kind == Kind::Flag
                                         ? fmt::format("flag from {} to {}", name_of(point.from), name_of(point.to))
                                         : fmt::format("pipe_barrier(PIPE_{})", name_of(point.to));
            return Proposal{"needless-sync", point.site,
                            fmt::format("This {} orders no accesses that are not ordered already. Remove it.", what),
                            saved};
        }
        std::vector<std::string> names;
        for (const auto& [from, to] : *left) {
            names.push_back(from == to ? fmt::format("pipe_barrier(PIPE_{})", name_of(to))
                                       : fmt::format("a flag from {} to {}", name_of(from), name_of(to)));
        }
        return Proposal{
            "broad-barrier", point.site,
            fmt::format("This pipe_barrier(PIPE_ALL) stops every pipe, where {} would do.", fmt::join(names, " and ")),
            saved};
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

        const std::optional<Cycles> cycles = retimer_.cycles(doubled.script(blocks_));
        const Cycles saved = baseline_.saved_by(cycles);
        if (!baseline_.is_worthwhile(saved)) return {};
        // The gain must come from the buffers, and not only from the trimming.
        const std::optional<Cycles> trimmed = retimer_.cycles(lean.script(blocks_));
        if (!trimmed || !baseline_.is_worthwhile(saving(*trimmed, cycles))) return {};
        return {second_buffers_for(reuses, script_, saved)};
    }

    const Script& script_;
    const CriticalPath& path_;
    Retimer& retimer_;
    Baseline& baseline_;
    size_t blocks_;
    const SyncScript& given_;
    std::map<size_t, std::optional<Retimer::Outcome>> as_given_;  // by blocks
};

}  // namespace

Proposals advise_on_synchronisation(const Subject& subject, const SyncScript& points) {
    return Adviser(subject, points).advise();
}

}  // namespace davsim::model
