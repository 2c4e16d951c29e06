#include "model/profile/path.h"

#include <algorithm>

namespace davsim::model {
namespace {

constexpr uint32_t kDeepest = 2000;

}  // namespace

Path Path::until(Cycles end, uint32_t lane, Part part) const {
    if (end <= this->end()) return *this;
    // Frees what only it holds in a loop, since recursion would be too deep for a core's stack.
    struct OwnedLink : Link {
        explicit OwnedLink(Link link) : Link(std::move(link)) {}
        ~OwnedLink() {
            while (before.use_count() == 1) before = std::shared_ptr(before->before);
        }
    };
    Path longer;
    longer.end_ = end;
    longer.last_ =
        std::make_shared<const OwnedLink>(Link{last_, nullptr, end, part, lane, last_ ? last_->depth + 1 : 0});
    if (longer.last_->depth == kDeepest) {
        auto totals = std::make_unique<const std::map<Part, Cycles>>(longer.parts());
        longer.last_ = std::make_shared<const Link>(Link{nullptr, std::move(totals), end, part, lane, 0});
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
