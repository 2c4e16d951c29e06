// The watches of one run.
#pragma once

#include <span>

#include "model/base/settings/settings.h"
#include "tools/run/watch/request.h"
#include "tools/support/temporary_folder.h"

namespace davsim::watch {

class Watching {
public:
    // Sets the variable from which a child's runtime takes the requests. Throws BadInput for one that cannot be met
    // with this config, or whose folder cannot be written.
    Watching(std::span<const Request> requests, const model::Config& config);

    // Once the child has ended: prints and saves what it saw. Later children watch nothing.
    void show() const;

private:
    std::filesystem::path file() const { return scratch_->path() / "watches"; }

    std::span<const Request> requests_;
    std::optional<support::TemporaryFolder> scratch_;  // only if there are requests
};

}  // namespace davsim::watch
