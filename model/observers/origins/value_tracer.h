// Follows elements of GM back through the launch that wrote them.
#pragma once

#include "model/observers/origins/history.h"
#include "model/observers/origins/tensors.h"
#include "model/observers/origins/value_trace.h"

namespace davsim::model {

class ValueTracer {
public:
    // All but the request must outlive it.
    ValueTracer(const Settings& settings, const GlobalMemory& gm, const Launch& launch, TraceRequest request);

    // It must see the whole launch, and last until the traces have been made.
    std::unique_ptr<Observer> make_observer();
    // One for each element, as soon as the launch has ended.
    std::vector<ValueTrace> traces(bool completed);

private:
    ValueTrace trace(const TracedElement& element, bool completed);

    const Settings& settings_;
    const GlobalMemory& gm_;
    const Launch& launch_;
    std::vector<TracedElement> elements_;
    origins::Tensors tensors_;
    origins::History* history_ = nullptr;
};

}  // namespace davsim::model
