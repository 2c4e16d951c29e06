// Puts the races of threads into words. They are held until the launch ends, since only then is it known which loads
// are polls.
#pragma once

#include <map>
#include <set>

#include "model/observers/checks/findings.h"
#include "model/observers/checks/sync/thread_order.h"

namespace davsim::model {

class ThreadRaceReports {
public:
    struct Race {
        Conflict conflict;
        ThreadAccess earlier, later;  // 0 for another pipe's
        bool equal_values = false;
        bool lacks_fence = false;  // the later thread has looked at a flag in between
    };

    ThreadRaceReports(const GlobalMemory& gm, const ThreadOrder& order, Findings& findings)
        : gm_(gm), order_(order), findings_(findings) {}

    void add(const Race& race);
    // The load only takes a look at what others update, and the thread goes on to update it, or looks again.
    void note_peek(const isa::Site* load) { peeks_.insert(load); }
    // Scalar code and threads wait for each other through UB. Their messages cannot be told from races.
    void note_mailbox() { uses_mailbox_ = true; }
    void end_launch();

private:
    enum class Excuse { None, Peek, Mailbox };

    struct Held {
        Findings::Key key;
        Excuse excuse;
        Finding finding;
        Findings::Occasions occasions;
    };

    Excuse excuse_for(const Race& race) const;
    Finding describe(const Race& race) const;

    const GlobalMemory& gm_;
    const ThreadOrder& order_;
    Findings& findings_;
    std::vector<Held> held_;
    std::map<std::pair<Findings::Key, Excuse>, size_t> places_;
    std::set<const isa::Site*> peeks_;
    bool uses_mailbox_ = false;
};

}  // namespace davsim::model
