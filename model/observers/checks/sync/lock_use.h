// Finds buffer locks that are not taken and released in pairs. It goes by program order, as the manual's rules do.
#pragma once

#include <boost/container/small_vector.hpp>

#include "model/observers/checks/check.h"

namespace davsim::model {

class LockUseCheck final : public Observer {
public:
    explicit LockUseCheck(const CheckContext& context)
        : findings_(context.findings), ids_(context.settings.buffer_ids), cores_(context.cores()) {}

    using Observer::on;
    void on(const SyncDecoded& event) override;
    void on(const BlockEnded& event) override;

private:
    struct Use {
        PipeId pipe;
        const isa::Site* site;
        bool non_blocking;
        bool reported = false;
    };

    struct Lock {
        boost::container::small_vector<Use, 1> holders;  // one mistake is one finding, so it keeps nested ones
        std::optional<Use> last_release;
    };

    Lock& lock_of(CoreId core, uint32_t id);
    void take(uint32_t id, Use use);
    void release(uint32_t id, const Use& use);

    Findings& findings_;
    uint32_t ids_;
    std::vector<std::vector<Lock>> cores_;
};

}  // namespace davsim::model
