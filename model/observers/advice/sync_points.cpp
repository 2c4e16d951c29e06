#include "model/observers/advice/sync_points.h"

#include <deque>
#include <utility>

namespace davsim::model {
namespace {

using isa::Pipe;
using Kind = SyncPoint::Kind;

// The kernel's own id stays in the low bits, so that ping and pong keep their own order.
uint32_t private_id(uint32_t point, uint32_t id) { return (point + 1) << 8 | id; }

}  // namespace

// Sorts one core's steps into points, and pairs each wait with its set.
class SyncScript::Sorter {
public:
    explicit Sorter(std::vector<SyncPoint>& points) : points_(points) {}

    std::vector<uint32_t> sort(Steps& steps, bool on_cube) {
        steps_ = &steps;
        on_cube_ = on_cube;
        of_steps_.assign(steps.size(), kNone);
        sets_.clear();
        waits_.clear();
        releases_.clear();
        for (size_t at = 0; at < steps.size(); ++at) visit(at);
        // Releases that no other pipe waited for.
        for (Step& step : steps) {
            const auto* command = std::get_if<Command>(&step.action);
            const auto* set = command != nullptr ? std::get_if<Set>(&command->action) : nullptr;
            if (set != nullptr && std::holds_alternative<BufferTicket>(*set)) drop(step);
        }
        return of_steps_;
    }

private:
    static void drop(Step& step) { step = step.removed(); }

    void visit(size_t at) {
        Step& step = (*steps_)[at];
        if (step.pipe == Pipe::All) {
            of_steps_[at] =
                point({Kind::BarrierAll, std::get<Step::Drain>(step.action).site, on_cube_, Pipe::All, Pipe::All});
        }
        const auto* command = std::get_if<Command>(&step.action);
        if (command == nullptr) return;
        if (std::holds_alternative<PipeBarrier>(command->action)) {
            of_steps_[at] = point({Kind::Barrier, command->site, on_cube_, step.pipe, step.pipe});
        } else if (const auto* set = std::get_if<Set>(&command->action)) {
            if (const auto* ticket = std::get_if<BufferTicket>(set)) releases_[ticket->id] = at;
            if (const auto* flag = std::get_if<Flag>(set)) meet(*flag, sets_, at);
        } else if (const auto* wait = std::get_if<Wait>(&command->action)) {
            if (const auto* flag = std::get_if<Flag>(wait)) return meet(*flag, waits_, at);
            if (const auto* ticket = std::get_if<BufferTicket>(wait)) return get(ticket->id, at);
            of_steps_[at] = point({Kind::CrossCore, command->site, on_cube_, Pipe::All, step.pipe});
            points_[of_steps_[at]].ids |= uint64_t{1} << std::get<Counter>(*wait).id % Counter::kIds;
        }
    }

    void meet(Flag flag, std::map<Flag, std::deque<size_t>>& side, size_t at) {
        side[flag].push_back(at);
        std::deque<size_t>&sets = sets_[flag], &waits = waits_[flag];
        if (sets.empty() || waits.empty()) return;
        link(Kind::Flag, sets.front(), waits.front(), flag.id);
        sets.pop_front();
        waits.pop_front();
    }

    // Each holder waited for the one before it, so the last release stands for them all.
    void get(uint32_t id, size_t at) {
        const auto release = releases_.extract(id);
        if (release.empty() || (*steps_)[release.mapped()].pipe == (*steps_)[at].pipe) return drop((*steps_)[at]);
        link(Kind::Lock, release.mapped(), at, id);
    }

    void link(Kind kind, size_t set, size_t wait, uint32_t id) {
        Command &setter = std::get<Command>((*steps_)[set].action), &waiter = std::get<Command>((*steps_)[wait].action);
        const Pipe from = (*steps_)[set].pipe, to = (*steps_)[wait].pipe;
        of_steps_[set] = of_steps_[wait] = point({kind, waiter.site, on_cube_, from, to});
        points_[of_steps_[set]].ids |= uint64_t{1} << id % 64;
        points_[of_steps_[set]].set_sites.insert(setter.site);
        const Flag flag{from, to, private_id(of_steps_[set], id)};
        setter.action = Set{flag};
        waiter.action = Wait{flag};
    }

    uint32_t point(const SyncPoint& wanted) {
        const auto [entry, is_new] = by_site_.try_emplace({wanted.site, wanted.on_cube, wanted.from, wanted.to});
        if (!is_new) return entry->second;
        const Source source{source_key(wanted.site), wanted.on_cube, wanted.from, wanted.to};
        entry->second = by_source_.try_emplace(source, points_.size()).first->second;
        if (entry->second == points_.size()) points_.push_back(wanted);
        return entry->second;
    }

    using Source = std::tuple<std::string, bool, Pipe, Pipe>;

    std::vector<SyncPoint>& points_;
    std::map<std::tuple<const isa::Site*, bool, Pipe, Pipe>, uint32_t> by_site_;
    std::map<Source, uint32_t> by_source_;
    Steps* steps_ = nullptr;
    bool on_cube_ = false;
    std::vector<uint32_t> of_steps_;
    std::map<Flag, std::deque<size_t>> sets_, waits_;
    std::map<uint32_t, size_t> releases_;
};

SyncScript::SyncScript(const Script& script, uint32_t resident_blocks) : resident_blocks_(resident_blocks) {
    const auto base = std::make_shared<Base>(Base{script, {}});
    Sorter sorter(points_);
    for (Script::Block& block : base->script.blocks) {
        auto& points = base->points.emplace_back();
        for (size_t role = 0; role < block.size(); ++role) points[role] = sorter.sort(block[role], role == 0);
    }
    base_ = base;
    edits_.resize(points_.size());
}

void SyncScript::narrow(size_t point, const Pairs& pairs) {
    remove(point);
    for (const auto& [from, to] : pairs) {
        edits_[point].replacements.push_back(points_.size());
        points_.push_back(
            {from == to ? Kind::Barrier : Kind::Flag, points_[point].site, points_[point].on_cube, from, to});
        edits_.emplace_back();
    }
}

Script SyncScript::script(size_t blocks) const {
    Script script{std::vector<Script::Block>(blocks)};
    for (size_t block = 0; block < blocks; ++block) {
        for (size_t role = 0; role < kCoresPerCluster; ++role) {
            // A cross-core count outlives its block, so a core's later blocks inherit the credit.
            script.blocks[block][role] =
                edited(base_->script.blocks[block][role], base_->points[block][role], block < resident_blocks_);
        }
    }
    return script;
}

Steps SyncScript::edited(const Steps& steps, const std::vector<uint32_t>& points, bool credits_cores) const {
    Steps result;
    result.reserve(steps.size());
    std::set<std::pair<uint32_t, uint32_t>> credited;
    const auto add = [&](const Step& step, uint32_t point) {
        bool keeps = point == kNone || !edits_[point].removed;
        const auto* command = std::get_if<Command>(&step.action);
        const auto* wait = command != nullptr ? std::get_if<Wait>(&command->action) : nullptr;
        if (keeps && wait != nullptr && point != kNone && edits_[point].credit &&
            (credits_cores || points_[point].kind != Kind::CrossCore)) {
            keeps = !credited.emplace(point, std::visit([](const auto& what) { return what.id; }, *wait)).second;
        }
        result.push_back(keeps ? step : step.removed());
    };
    for (size_t at = 0; at < steps.size(); ++at) {
        add(steps[at], points[at]);
        if (points[at] == kNone) continue;
        for (const uint32_t number : edits_[points[at]].replacements) {
            const SyncPoint& point = points_[number];
            const Flag flag{point.from, point.to, private_id(number, 0)};
            if (point.kind == Kind::Barrier) {
                add({1, point.to, Command{point.site, PipeBarrier{}}}, number);
            } else {
                add({1, point.from, Command{point.site, Set{flag}}}, number);
                add({1, point.to, Command{point.site, Wait{flag}}}, number);
            }
        }
    }
    return result;
}

}  // namespace davsim::model
