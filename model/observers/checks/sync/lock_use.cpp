#include "model/observers/checks/sync/lock_use.h"

#include <algorithm>

namespace davsim::model {
namespace {

Finding lock_misuse(uint32_t id, const std::string& what, std::vector<FindingSite> sites) {
    return {FindingKind::FlagMisuse, Severity::Error, fmt::format("buffer lock {} {}", id, what), 1, std::move(sites)};
}

}  // namespace

void LockUseCheck::on(const SyncDecoded& event) {
    const auto* ticket =
        std::visit([](const auto& action) { return std::get_if<BufferTicket>(&action); }, event.action);
    if (ticket == nullptr) return;
    const Use use{event.pipe, event.site, ticket->non_blocking};
    std::holds_alternative<Wait>(event.action) ? take(ticket->id, use) : release(ticket->id, use);
}

LockUseCheck::Lock& LockUseCheck::lock_of(CoreId core, uint32_t id) {
    std::vector<Lock>& locks = cores_[core.index()];
    if (locks.empty()) locks.resize(ids_);
    return locks[id];
}

void LockUseCheck::take(uint32_t id, Use use) {
    auto& holders = lock_of(use.pipe.core, id).holders;
    if (!holders.empty()) {
        Use& holder = holders.back();
        holder.reported = use.reported = true;
        findings_.add({"lock taken twice", holder.site, use.site}, 1, [&] {
            return lock_misuse(id,
                               fmt::format("is taken by {} while {} has not released it; locks of one id must not "
                                           "nest, so release it first, or use another id",
                                           name_of(use.pipe.pipe), name_of(holder.pipe.pipe)),
                               {finding_site(holder.pipe, holder.site, "takes it"),
                                finding_site(use.pipe, use.site, "takes it again")});
        });
    }
    holders.push_back(use);
}

void LockUseCheck::release(uint32_t id, const Use& use) {
    Lock& lock = lock_of(use.pipe.core, id);
    const auto here = [&] { return finding_site(use.pipe, use.site, "releases it"); };
    if (lock.holders.empty()) {
        findings_.add({"lock not taken", use.site}, 1, [&] {
            std::vector<FindingSite> sites = {here()};
            if (const std::optional<Use>& last = lock.last_release)
                sites.push_back(finding_site(last->pipe, last->site, "the release before"));
            return lock_misuse(id,
                               fmt::format("is released by {0}, and nothing has taken it; take it on {0} first",
                                           name_of(use.pipe.pipe)),
                               std::move(sites));
        });
        return;
    }
    lock.last_release = use;
    const auto own = std::ranges::find(lock.holders.rbegin(), lock.holders.rend(), use.pipe, &Use::pipe);
    const auto holder = std::prev(own != lock.holders.rend() ? own.base() : lock.holders.end());
    if (holder->pipe != use.pipe || holder->non_blocking != use.non_blocking) {
        findings_.add({"lock's pair differs", holder->site, use.site}, 1, [&] {
            const auto how = [&](const Use& each) {
                if (holder->pipe != use.pipe) return fmt::format("by {}", name_of(each.pipe.pipe));
                return std::string(each.non_blocking ? "without blocking" : "in the blocking mode");
            };
            return lock_misuse(
                id,
                fmt::format("is taken {} and released {}; a pair needs one pipe and one mode", how(*holder), how(use)),
                {finding_site(holder->pipe, holder->site, "takes it"), here()});
        });
    }
    lock.holders.erase(holder);
}

void LockUseCheck::on(const BlockEnded& event) {
    std::vector<Lock>& locks = cores_[event.core.index()];
    for (uint32_t id = 0; id < locks.size(); ++id) {
        for (const Use& holder : locks[id].holders) {
            if (holder.reported) continue;
            findings_.add({"lock never released", holder.site}, 1, [&] {
                return lock_misuse(id,
                                   fmt::format("is taken by {} and never released, which may hang the next kernel that "
                                               "takes it; release it before returning",
                                               name_of(holder.pipe.pipe)),
                                   {finding_site(holder.pipe, holder.site, "takes it")});
            });
        }
    }
    locks.clear();
}

}  // namespace davsim::model
