// Traces elements of a case. Runs are deterministic, so that is a second run, and one that passes pays nothing.
#pragma once

#include "tools/case/plan.h"
#include "tools/run/element_name.h"
#include "tools/run/verdict.h"

namespace davsim::run {

class CaseTraces {
public:
    // Throws BadInput unless the plan has all that is `asked` for.
    CaseTraces(const cases::Plan& plan, const std::vector<ElementName>& asked);

    // Adds the first wrong element, and for a report all that the verdict lists.
    void add_mismatches(const Verdict& verdict, bool for_report);
    bool empty() const { return elements_.empty(); }

    // `command` runs the case from its start. Gives the verdict the traces, or throws.
    void run(std::vector<std::string> command, Verdict& verdict) const;

private:
    struct Element {
        size_t region;
        uint64_t offset;
        bool is_printed;
    };

    void add(const ElementName& name, bool is_printed);
    std::string request() const;

    const cases::Plan& plan_;
    std::vector<Element> elements_;
};

}  // namespace davsim::run
