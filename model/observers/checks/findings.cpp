#include "model/observers/checks/findings.h"

namespace davsim::model {

void Findings::add(const Key& key, uint64_t count, const std::function<Finding()>& describe) {
    const auto [entry, is_new_key] = by_key_.try_emplace(key);
    if (is_new_key) {
        const std::string source = fmt::format("{}\n{}\n{}", key.rule, source_key(key.first), source_key(key.second));
        entry->second = by_source_.try_emplace(source, findings_.size()).first->second;
        if (entry->second == findings_.size()) findings_.emplace_back(describe()).count = 0;
    }
    findings_[entry->second].count += count;
}

void Findings::add(const Key& key, const Occasions& occasions, uint64_t count,
                   const std::function<Finding()>& describe) {
    const size_t known = findings_.size();
    add(key, count, describe);
    if (findings_.size() == known || !times_) return;
    occasions_.emplace(known, occasions);
    for (const auto& [pipe, epoch] : occasions) times_->keep(pipe, epoch);
}

uint32_t Findings::hold(const Key& key, const std::function<Finding()>& describe) {
    const auto [entry, is_new] = held_numbers_.try_emplace(key, held_.size());
    if (is_new) held_.emplace_back(key, describe());
    return entry->second;
}

void Findings::confirm(uint32_t number, PipeId pipe, const isa::Site* site, const char* harm) {
    add(held_[number].first, 1, [&] {
        Finding finding = held_[number].second;
        finding.sites.push_back(finding_site(pipe, site, harm));
        return finding;
    });
}

// A read that races often finds nothing written yet.
std::vector<Finding> Findings::all() const {
    std::vector<Finding> causes, symptoms;
    for (const Finding& finding : findings_)
        (finding.kind == FindingKind::Uninitialized ? symptoms : causes).push_back(finding);
    causes.insert(causes.end(), symptoms.begin(), symptoms.end());
    return causes;
}

std::vector<TimedFinding> Findings::timed(size_t most) const {
    std::vector<TimedFinding> timed;
    for (const auto& [index, occasions] : occasions_) {
        if (!times_ || timed.size() == most) break;
        TimedFinding& each = timed.emplace_back(TimedFinding{findings_[index]});
        for (size_t site = 0; site < occasions.size(); ++site) {
            if (const auto execution = times_->find(occasions[site].pipe, occasions[site].epoch))
                each.executions.emplace(site, *execution);
        }
    }
    return timed;
}

}  // namespace davsim::model
