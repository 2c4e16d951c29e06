// Finds loads that are issued late, because the scalar unit or MTE2 is held up by the tile before.
#include <fmt/format.h>

#include "model/observers/advice/advisers.h"
#include "model/observers/advice/places.h"

namespace davsim::model {
namespace {

using isa::Pipe;

bool is_load(const Step& step) { return step.pipe == Pipe::MTE2 && step.operation() != nullptr; }

bool is_work(const Step& step) {
    return step.operation() != nullptr || step.as<VectorCall>() != nullptr || step.as<ThreadsCall>() != nullptr ||
           std::holds_alternative<ScalarAccess>(step.action);
}

// All that MTE2 is given for one tile: loads with no other work between them, and its waits and sets around them.
struct Fetch {
    std::vector<size_t> steps;
    const isa::Site* site = nullptr;  // of its first load
};

std::vector<Fetch> fetches_in(const Steps& steps) {
    std::vector<Fetch> fetches(1);
    for (size_t at = 0; at < steps.size(); ++at) {
        const Step& step = steps[at];
        if (step.pipe == Pipe::MTE2 && std::holds_alternative<Command>(step.action)) {
            fetches.back().steps.push_back(at);
            if (fetches.back().site == nullptr && is_load(step)) fetches.back().site = step.site();
        } else if (is_work(step) && fetches.back().site != nullptr) {
            fetches.emplace_back();
        } else if (is_work(step)) {
            // An early wait still guards the next load, and a late set belongs to the last.
            std::erase_if(fetches.back().steps, [&](size_t early) { return steps[early].as<Wait>() == nullptr; });
        }
    }
    if (fetches.back().site == nullptr) fetches.pop_back();
    return fetches;
}

bool overlap(const std::vector<isa::Region>& some, const std::vector<isa::Region>& others) {
    return std::ranges::any_of(some, [&](const isa::Region& one) {
        return std::ranges::any_of(others, [&](const isa::Region& other) {
            return one.memory.space == other.memory.space && one.address < other.address + other.extent() &&
                   other.address < one.address + one.extent();
        });
    });
}

// Whether one of the fetch's loads meets, with its `side`, what the step writes.
bool meets(const Steps& steps, const Fetch& fetch, std::vector<isa::Region> isa::Footprint::* side, const Step& step) {
    return step.operation() != nullptr && std::ranges::any_of(fetch.steps, [&](size_t at) {
               return is_load(steps[at]) &&
                      overlap(steps[at].operation()->footprint.*side, step.operation()->footprint.writes);
           });
}

// Not past a store of what it loads, nor past a wait for another core, which may store that.
bool may_follow(const Steps& steps, const Fetch& next, const Fetch& previous) {
    return std::none_of(steps.begin() + previous.steps.back(), steps.begin() + next.steps.back(),
                        [&](const Step& step) {
                            const Wait* wait = step.as<Wait>();
                            const bool holds_loads = step.pipe == Pipe::MTE2 || step.pipe == Pipe::S;
                            return (wait != nullptr && holds_loads && std::holds_alternative<Counter>(*wait)) ||
                                   meets(steps, next, &isa::Footprint::reads, step);
                        });
}

// One core's steps, with each of the fetches from one line issued where the one before it was.
class Prefetching {
public:
    Prefetching(const Steps& steps, const std::vector<Fetch>& fetches) : steps_(steps), ahead_(steps.size()) {
        for (size_t number = 1; number < fetches.size(); ++number) {
            const Fetch &previous = fetches[number - 1], &next = fetches[number];
            if (!may_follow(steps, next, previous)) continue;
            after_[previous.steps.back()] = &next;
            for (const size_t at : next.steps) ahead_[at] = true;
            needs_buffer_ |= std::ranges::any_of(
                previous.steps, [&](size_t at) { return meets(steps, next, &isa::Footprint::writes, steps[at]); });
        }
        put_in_order();
    }

    bool needs_buffer() const { return needs_buffer_; }

    Steps prefetched() const {
        Steps result;
        for (const size_t at : order_) result.push_back(step(at));
        return result;
    }

    // With the second buffer, if it needs one, and nothing moved.
    Steps only_buffered() const {
        Steps result;
        for (size_t at = 0; at < steps_.size(); ++at) result.push_back(step(at));
        return result;
    }

private:
    Step step(size_t at) const { return spared_.contains(at) ? steps_[at].removed() : steps_[at]; }

    void put_in_order() {
        std::map<Flag, int> sets;
        const auto issue = [&](size_t at) {
            order_.push_back(at);
            if (const auto* flag = std::get_if<Flag>(steps_[at].as<Set>())) ++sets[*flag];
            const auto* flag = std::get_if<Flag>(steps_[at].as<Wait>());
            if (flag == nullptr) return;
            // A wait that has passed its set is for the other buffer, which starts free.
            if (ahead_[at] && sets[*flag] == 0) {
                spared_.insert(at);
            } else {
                --sets[*flag];
            }
        };
        for (size_t at = 0; at < steps_.size(); ++at) {
            if (!ahead_[at]) issue(at);
            if (const auto next = after_.find(at); next != after_.end())
                std::ranges::for_each(next->second->steps, issue);
        }
    }

    const Steps& steps_;
    std::vector<bool> ahead_;
    std::map<size_t, const Fetch*> after_;
    bool needs_buffer_ = false;
    std::vector<size_t> order_;
    std::set<size_t> spared_;  // waits
};

// The fetches that start at one place, by block and role.
using Fetches = std::map<std::pair<size_t, size_t>, std::vector<Fetch>>;

std::optional<Proposal> advise_on(const Fetches& fetches, const Subject& subject) {
    const Script& flagged = subject.flagged.script();
    Retimer& retimer = subject.retimer;
    const auto repeats = [](const auto& core) { return core.second.size() > 1; };
    const isa::Site* site = fetches.begin()->second.front().site;
    if (std::ranges::none_of(fetches, repeats) || is_in_matmul(site)) return std::nullopt;

    Script prefetched = flagged, buffered = flagged;
    bool needs_buffer = false;
    for (const auto& [core, own] : fetches) {
        const auto [block, role] = core;
        const Prefetching prefetching(flagged.blocks[block][role], own);
        prefetched.blocks[block][role] = prefetching.prefetched();
        buffered.blocks[block][role] = prefetching.only_buffered();
        needs_buffer |= prefetching.needs_buffer();
    }
    const std::optional<Cycles> cycles = retimer.cycles(prefetched);
    const Cycles saved = subject.flagged.saved_by(cycles);
    if (!subject.flagged.is_worthwhile(saved)) return std::nullopt;
    // The gain must come from the order, and not only from the buffer.
    const std::optional<Cycles> in_order = retimer.cycles(buffered);
    if (!in_order || !subject.flagged.is_worthwhile(saving(*in_order, cycles))) return std::nullopt;
    const bool has_queues =
        std::ranges::any_of(subject.script.buffers, [](const NamedBuffers& each) { return each.allocations > 1; });
    return Proposal{
        "late-load", site,
        fmt::format("This load is issued only after the work on the tile before it, which holds it up. Prefetch: "
                    "load the first tile before the loop, and each next one before you work on the current "
                    "one{}.{}",
                    needs_buffer ? ", into a second buffer" : "",
                    has_queues ? " Its `TQue` then needs a depth of 2." : ""),
        saved};
}

}  // namespace

Proposals advise_on_prefetching(const Subject& subject) {
    const Script& flagged = subject.flagged.script();
    std::map<const isa::Site*, std::string> keys;
    std::map<std::string, Fetches> by_place;
    for (size_t block = 0; block < flagged.blocks.size(); ++block) {
        for (size_t role = 0; role < kCoresPerCluster; ++role) {
            for (Fetch& fetch : fetches_in(flagged.blocks[block][role])) {
                const auto [key, is_new] = keys.try_emplace(fetch.site);
                if (is_new) key->second = source_key(fetch.site);
                by_place[key->second][{block, role}].push_back(std::move(fetch));
            }
        }
    }
    Proposals proposals;
    for (const auto& [place, fetches] : by_place) {
        if (std::optional<Proposal> proposal = advise_on(fetches, subject)) proposals.push_back(*proposal);
    }
    return proposals;
}

}  // namespace davsim::model
