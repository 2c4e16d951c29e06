#include "model/observers/profile/cause_chain.h"

#include <algorithm>

namespace davsim::model {
namespace {

constexpr uint64_t kLongestInOrder = 2000;  // steps
// Beyond that a chain is folded at every so many links. It is done a little way back, where the branches that are
// still alive have not yet parted.
constexpr uint64_t kFoldEvery = 16, kFoldBehind = 3;

}  // namespace

std::span<const CauseChain::Step> CauseChain::Link::steps_until(Cycles end) const {
    return {steps.begin(), std::ranges::find(steps, end, &Step::end) + 1};
}

// Frees what only it holds in a loop, since recursion would be too deep for a core's stack.
void CauseChain::Link::destroy() {
    boost::pool<>& links = pool.links_;
    for (Link* link = this; link != nullptr;) {
        Link* const earlier = link->before.detach();
        std::destroy_at(link);
        links.free(link);
        link = earlier != nullptr && --earlier->holders == 0 ? earlier : nullptr;
    }
}

void CauseChain::add_link(Pool& pool, uint32_t pipe) {
    void* const place = pool.links_.malloc();
    if (place == nullptr) throw std::bad_alloc();
    // Cores run in step. Chains that start with different numbers fold in turn, and reuse links that are still cached.
    const uint8_t number = last_ ? last_->number + 1 : pipe / PipeId::kPerCore;
    const uint64_t steps = length();
    last_ = new (place) Link{pool, std::move(last_), end_, steps, number};
    if (number % kFoldEvery != 0 || steps < kLongestInOrder + kFoldBehind * Link::kSteps) return;

    Link* link = last_.get();
    for (uint64_t back = 0; back < kFoldBehind; ++back) link = link->before.get();
    if (!link->folded)
        link->folded = std::make_unique<const Sums>(CauseChain(std::move(link->before), link->start).sums());
}

template <typename Visit>
void CauseChain::walk(Visit visit) const {
    Cycles end = end_;
    for (const Link* link = last_.get(); link != nullptr; end = link->start, link = link->before.get()) {
        const std::span<const Step> steps = link->steps_until(end);
        for (size_t at = steps.size(); at-- > 0;) visit(steps[at], at > 0 ? steps[at - 1].end : link->start);
    }
}

CauseChain::Sums CauseChain::sums() const {
    const Link* first = last_.get();
    while (first != nullptr && !first->folded) first = first->before.get();
    Sums sums = first != nullptr ? *first->folded : Sums();
    walk([&](const Step& step, Cycles start) {
        sums.parts[{step.instruction, step.cause}] += step.end - start;
        sums.pipes[step.pipe] += step.end - start;
    });
    return sums;
}

std::vector<CriticalSpan> CauseChain::spans() const {
    if (length() > kLongestInOrder) return {};
    std::vector<CriticalSpan> spans;
    walk([&](const Step& step, Cycles start) {
        if (spans.empty() || spans.back().pipe != step.pipe) spans.push_back({step.pipe, 0, step.end});
        spans.back().start = start;
    });
    std::ranges::reverse(spans);
    return spans;
}

}  // namespace davsim::model
