#include "model/observers/checks/hosts/stream_work.h"

#include <fmt/core.h>

namespace davsim::model {

std::string HostBuffer::describe(AddressRange range) const {
    return fmt::format("{} byte{} of {} from offset {} of an allocation of {} bytes", range.size(),
                       range.size() == 1 ? "" : "s", pinned ? "pinned host memory" : "GM",
                       static_cast<int64_t>(range.begin - address), bytes);
}

FindingSite host_site(Frames frames, std::string note) {
    if (frames.empty()) note += " (host code that is built with -g also shows its line)";
    return {"", "", std::move(frames), std::move(note)};
}

void add_sites(Finding& finding, const StreamWork& work, const BufferUse& use) {
    const bool is_launch = work.kind == StreamWork::Kind::Launch;
    finding.sites.push_back(host_site(work.where(), (is_launch ? "the launch of " : "the call of ") + work.name));
    if (is_launch) finding.sites.push_back(finding_site(use.pipe, use.site, verb_of(use.kind)));
}

}  // namespace davsim::model
