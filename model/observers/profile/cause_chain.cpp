#include "model/observers/profile/cause_chain.h"

#include <algorithm>

namespace davsim::model {
namespace {

constexpr uint32_t kDeepest = 2000;

}  // namespace

// Frees what only it holds in a loop, since recursion would be too deep for a core's stack.
CauseChain::Link::~Link() {
    while (before && before->use_count() == 1) before = boost::intrusive_ptr(before->before);
}

CauseChain CauseChain::until(Cycles end, uint32_t pipe, Part part) const {
    if (end <= end_) return *this;
    auto* const link = new Link;
    CauseChain longer;
    longer.last_ = link;
    link->end = longer.end_ = end;
    link->before = last_;
    link->part = part;
    link->pipe = pipe;
    link->depth = last_ ? last_->depth + 1 : 0;
    if (link->depth == kDeepest) {
        link->folded = std::make_unique<const Sums>(longer.sums());
        link->before = nullptr;
        link->depth = 0;
    }
    return longer;
}

CauseChain::Sums CauseChain::sums() const {
    Sums sums;
    const Link* link = last_.get();
    for (; link != nullptr && !link->folded; link = link->before.get()) {
        const Cycles cycles = link->end - (link->before ? link->before->end : 0);
        sums.parts[link->part] += cycles;
        sums.pipes[link->pipe] += cycles;
    }
    if (link == nullptr) return sums;
    for (const auto& [part, cycles] : link->folded->parts) sums.parts[part] += cycles;
    for (const auto& [pipe, cycles] : link->folded->pipes) sums.pipes[pipe] += cycles;
    return sums;
}

std::vector<CriticalSpan> CauseChain::spans() const {
    std::vector<CriticalSpan> spans;
    for (const Link* link = last_.get(); link != nullptr; link = link->before.get()) {
        if (link->folded) return {};
        if (spans.empty() || spans.back().pipe != link->pipe) spans.push_back({link->pipe, 0, link->end});
        spans.back().start = link->before ? link->before->end : 0;
    }
    std::ranges::reverse(spans);
    return spans;
}

}  // namespace davsim::model
