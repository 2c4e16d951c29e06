// Names where the mask mode or the mask was set, when either makes a call of Ascend C go wrong.
#pragma once

#include <optional>
#include <set>

#include "davsim/state_notes.h"
#include "model/observers/checks/state/modes.h"

namespace davsim::model {

class MaskUseCheck final : public ModeObserver {
public:
    explicit MaskUseCheck(const CheckContext& context);

    using ModeObserver::on;
    void on(const BlockStarted& event) override;
    void on(const BlockEnded& event) override;
    void on(const StateNoted& event) override;
    void on(const RegisterWritten& event) override;
    void on(const Issued& event) override;
    // It reads what the other checks have found, so it comes after them.
    void on(const LaunchEnded& event) override;

private:
    // What a call has shown of itself, up to the issue of its vector function.
    struct MaskedCall {
        const isa::Site* site = nullptr;  // null until it tests the mode or reads the mask
        bool tests_mode = false, reads_mask = false, writes_mask = false;
        bool has_bits = false;
        uint64_t mask = 0, repeats = 0;  // its own arguments, where they are known

        bool takes_cores_mask() const { return reads_mask && !writes_mask; }
    };

    // A call, and where the state that it ran under was set. Either of those may be null.
    struct Use {
        CoreId core;
        const isa::Site* site;
        const isa::Site* mode_site;
        const isa::Site* mask_site;
        bool counts;
    };

    struct CoreMask {
        CoreId id = {};
        MaskedCall call = {};
        std::optional<isa::StateNote> next_meant_as = {}, meant_as = {};
        bool mode_was_used = false, mask_was_used = false;  // by an earlier call, since it was set
        bool counted_by_cores_mask = false;                 // likewise
        std::optional<Use> doubtful = {};                   // wrong, unless the block goes on to restore the mode
    };

    // A call under state that was set for an earlier one. That is common, and told only if another check finds harm.
    struct Suspect {
        Use use;
        uint64_t begin = UINT64_MAX, end = 0;  // of the UB that it may write
        std::set<const isa::Site*> own = {}, readers = {};
    };

    Use use_on(CoreId core) const;
    void finish_call(CoreId id, const VectorFunction& function);
    // `function` is null for a call that ended the launch before it could issue one.
    std::optional<std::string> mistake_on(CoreId id, const VectorFunction* function) const;
    bool inherits(CoreId id) const;
    void add_suspect(const Use& use, const VectorFunction& function);
    void note_readers(const Command& command);
    void warn(const Use& use, std::string_view what);

    uint64_t most_elements_;
    Findings& findings_;
    std::vector<CoreMask> cores_;
    std::vector<Suspect> suspects_;
};

}  // namespace davsim::model
