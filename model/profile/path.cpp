#include "model/profile/path.h"

#include <algorithm>

namespace davsim::model {
namespace {

constexpr uint32_t kDeepest = 2000;

}  // namespace

// Frees what only it holds in a loop, since recursion would be too deep for a core's stack.
Path::Link::~Link() {
    while (before && before->use_count() == 1) before = boost::intrusive_ptr(before->before);
}

Path Path::until(Cycles end, uint32_t lane, Part part) const {
    if (end <= end_) return *this;
    auto* const link = new Link;
    Path longer;
    longer.last_ = link;
    link->end = longer.end_ = end;
    link->before = last_;
    link->part = part;
    link->lane = lane;
    link->depth = last_ ? last_->depth + 1 : 0;
    if (link->depth == kDeepest) {
        link->folded = std::make_unique<const std::map<Part, Cycles>>(longer.parts());
        link->before = nullptr;
        link->depth = 0;
    }
    return longer;
}

std::map<Path::Part, Cycles> Path::parts() const {
    std::map<Part, Cycles> totals;
    for (const Link* link = last_.get(); link != nullptr; link = link->before.get()) {
        if (link->folded) {
            for (const auto& [part, cycles] : *link->folded) totals[part] += cycles;
        } else {
            totals[link->part] += link->end - (link->before ? link->before->end : 0);
        }
    }
    return totals;
}

std::vector<CriticalSpan> Path::spans() const {
    std::vector<CriticalSpan> spans;
    for (const Link* link = last_.get(); link != nullptr; link = link->before.get()) {
        if (link->folded) return {};
        if (spans.empty() || spans.back().lane != link->lane) spans.push_back({link->lane, 0, link->end});
        spans.back().start = link->before ? link->before->end : 0;
    }
    std::ranges::reverse(spans);
    return spans;
}

}  // namespace davsim::model
