#include "runtime/host/operator/plan/definition.h"

#include <algorithm>

#include "runtime/host/operator/plan/refusal.h"

namespace davsim::op {
namespace {

// The second is the older name.
constexpr const char* kChipNames[] = {"ascend950", "ascend910_95"};
constexpr size_t kMostCombinations = 100000;

template <typename Value>
bool is_stated(const Choices<Value>& choices) {
    return !choices.values.empty() || !choices.follows.empty();
}

void override_with(PortSpec& port, const PortSpec& own) {
    port.presence = own.presence;
    if (is_stated(own.types)) port.types = own.types;
    if (is_stated(own.formats)) port.formats = own.formats;
    if (!own.shape_follows.empty()) port.shape_follows = own.shape_follows;
    if (!own.initial.empty()) port.initial = own.initial;
    port.is_value_dependent |= own.is_value_dependent;
    port.has_computed_shape |= own.has_computed_shape;
}

std::vector<Port> merged_ports(const std::list<ops::OpParamDef>& general, const std::list<ops::OpParamDef>& of_chip) {
    std::vector<Port> ports;
    for (const ops::OpParamDef& port : general) ports.push_back({port.spec()});
    for (const ops::OpParamDef& own : of_chip) {
        const auto same = std::ranges::find(ports, own.spec().name, [](const Port& port) { return port.spec.name; });
        if (same == ports.end()) {
            ports.push_back({own.spec()});
        } else {
            override_with(same->spec, own.spec());
        }
    }
    std::erase_if(ports, [](const Port& port) { return port.spec.presence == ops::IGNORE; });
    for (Port& port : ports) {
        // Its aclnn function makes it, so only the operator's callers do not see it.
        if (port.spec.presence == ops::VIRTUAL) port.spec.presence = ops::REQUIRED;
        if (!is_stated(port.spec.formats)) port.spec.formats.values = {ge::FORMAT_ND};
    }
    return ports;
}

// Whether its values differ from one written combination to the next.
template <typename Value>
bool is_positional(const Choices<Value>& choices) {
    return !choices.combines_freely &&
           std::ranges::adjacent_find(choices.values, std::ranges::not_equal_to()) != choices.values.end();
}

// Spells out the combinations. The written ones vary fastest, and each free list multiplies their count.
class Combinations {
public:
    explicit Combinations(Definition& definition) : definition_(definition) {
        for (auto* side : {&definition.inputs, &definition.outputs}) {
            for (Port& port : *side) ports_.push_back(&port);
        }
    }

    size_t fill() {
        for (const Port* port : ports_) {
            if (!is_stated(port->spec.types)) refuse("the definition of {} gives {} no type", type(), port->spec.name);
            count(port->spec.name, port->spec.types);
            count(port->spec.name, port->spec.formats);
        }
        stride_ = written_;
        for (Port* port : ports_) {
            port->types = spread(port->spec.types);
            port->formats = spread(port->spec.formats);
        }
        // A port follows only an input that comes before it.
        for (Port* port : ports_) {
            if (!port->spec.types.follows.empty()) port->types = input(port->spec.types.follows).types;
            if (!port->spec.formats.follows.empty()) port->formats = input(port->spec.formats.follows).formats;
            if (port->types.empty() || port->formats.empty())
                refuse("in the definition of {}, {} follows an input that is not settled", type(), port->spec.name);
        }
        return written_ * free_;
    }

private:
    const std::string& type() const { return definition_.spec.type; }
    const Port& input(const std::string& name) const { return definition_.inputs[followed_input(definition_, name)]; }

    template <typename Value>
    void count(const std::string& port, const Choices<Value>& choices) {
        const size_t size = choices.values.size();
        if (choices.combines_freely) free_ *= std::max<size_t>(size, 1);
        if (is_positional(choices)) {
            if (written_ != 1 && written_ != size)
                refuse("the definition of {} lists {} combinations for {}, and {} before", type(), size, port,
                       written_);
            written_ = size;
        }
        if (written_ * free_ > kMostCombinations)
            refuse("the definition of {} has over {} combinations of types and formats", type(), kMostCombinations);
    }

    template <typename Value>
    std::vector<Value> spread(const Choices<Value>& choices) {
        const size_t size = choices.values.size();
        if (size == 0) return {};
        std::vector<Value> values(written_ * free_);
        const size_t step = choices.combines_freely ? stride_ : 1;
        for (size_t i = 0; i < values.size(); ++i) values[i] = choices.values[i / step % size];
        if (choices.combines_freely) stride_ *= size;
        return values;
    }

    Definition& definition_;
    std::vector<Port*> ports_;
    size_t written_ = 1;
    size_t free_ = 1;
    size_t stride_ = 1;
};

}  // namespace

Definition::Definition(OperatorSpec registered)
    : spec(std::move(registered)), functions(&functions_of(spec.type.c_str())) {
    ChipSpec chip;
    for (const char* name : kChipNames) {
        if (is_for_this_chip || !spec.chips.contains(name)) continue;
        chip = spec.chips[name];
        is_for_this_chip = true;
    }
    settings = chip.settings;
    inputs = merged_ports(spec.ports.inputs, chip.ports.inputs);
    outputs = merged_ports(spec.ports.outputs, chip.ports.outputs);
    for (const size_t port : functions->value_dependent_inputs) {
        if (port < inputs.size()) inputs[port].spec.is_value_dependent = true;
    }
    for (const size_t port : functions->computed_shapes) {
        if (port < outputs.size()) outputs[port].spec.has_computed_shape = true;
    }
    combinations = Combinations(*this).fill();

    for (const ops::OpAttrDef& attribute : spec.attributes) {
        attributes.push_back(attribute.spec());
        if (attribute.spec().value.type == AttributeType::None)
            refuse("the definition of {} gives the attribute {} no type", spec.type, attribute.spec().name);
    }
    attributes.insert(attributes.end(), functions->private_attributes.begin(), functions->private_attributes.end());
}

size_t followed_input(const Definition& definition, const std::string& name) {
    for (size_t port = 0; port < definition.inputs.size(); ++port) {
        if (definition.inputs[port].spec.name == name) return port;
    }
    refuse("the definition of {} follows {}, which is none of its inputs", definition.spec.type, name);
}

}  // namespace davsim::op
