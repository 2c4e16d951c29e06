#include "model/observers/origins/value_tracer.h"

#include "model/observers/origins/walk.h"

namespace davsim::model {

ValueTracer::ValueTracer(const Settings& settings, const GlobalMemory& gm, const Launch& launch, TraceRequest request)
    : settings_(settings),
      gm_(gm),
      launch_(launch),
      elements_(std::move(request.elements)),
      tensors_(gm, launch, std::move(request.tensors)) {}

std::unique_ptr<Observer> ValueTracer::make_observer() {
    auto history = std::make_unique<origins::History>(settings_, gm_);
    history_ = history.get();
    return history;
}

std::vector<ValueTrace> ValueTracer::traces(bool completed) {
    std::vector<ValueTrace> traces;
    traces.reserve(elements_.size());
    for (const TracedElement& element : elements_) traces.push_back(trace(element, completed));
    return traces;
}

ValueTrace ValueTracer::trace(const TracedElement& element, bool completed) {
    using origins::Element;
    const auto [address, type, is_second] = element;
    if (gm_.find(address) == nullptr)
        return {"an element", "unknown", {}, {}, {"There is no trace, since its memory was freed."}};
    const Element value = Element::at(type, gm_.at(address));
    ValueTrace trace{tensors_.name_of(address, type, is_second), isa::text_of(type, value.code >> (is_second ? 4 : 0))};
    const auto without_steps = [&](std::string_view reason) {
        trace.notes.push_back(fmt::format("There is no trace, since {}.", reason));
        return trace;
    };
    constexpr std::string_view kTooLong = "it would need more than 1 GiB; try a smaller shape";
    if (!completed) return without_steps("the launch did not complete");
    if (launch_.effects != Effects::All) return without_steps("the run skips values");
    if (!history_->is_whole()) return without_steps(kTooLong);

    const uint64_t bytes = isa::bytes_of(type);
    origins::Replay replay(settings_, *history_, address, bytes);
    if (!replay.fits()) return without_steps(kTooLong);
    if (Element::at(type, history_->gm_at(address)).code != value.code)
        trace.notes.emplace_back("The steps give another value, so work beside this launch has had a part in it.");

    origins::Walk walk{*history_, tensors_, replay};
    walk.wants_in({}, {isa::Space::GM})
        .assign(address, address + bytes, origins::Want{type, {}, history_->effects().size()});
    while (const std::optional<size_t> index = replay.last())
        std::visit([&](const auto& what) { step_back(walk, *index, what); }, history_->effects()[*index].what);
    describe_ends(walk, trace);
    trace.steps = walk.steps.finish(value.is_finite());
    return trace;
}

}  // namespace davsim::model
