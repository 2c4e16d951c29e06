#include "tools/operator/case_launch.h"

#include <fmt/format.h>

#include "tools/operator/case_tensors.h"
#include "tools/operator/operator.h"

namespace davsim::operators {
namespace {

using cases::Node;
using cases::Region;

Operator operator_of(const std::filesystem::path& installation, const cases::Case& launch) {
    const std::filesystem::path folder = launch.kernel.path();
    const std::string name = launch.entry ? launch.entry->string() : "";
    try {
        return {installation, folder, launch.operator_keys->sources, name};
    } catch (const BadInput& error) {
        launch.kernel.refuse(error.what());
    }
}

void require_arguments(const cases::Case& launch, const Definition& definition) {
    const size_t count = definition.inputs.size() + definition.outputs.size(), given = launch.arguments.size();
    if (given == count) return;
    const auto names = [](const std::vector<Port>& ports) {
        std::string text;
        for (const Port& port : ports) text += (text.empty() ? "" : ", ") + port.name;
        return text;
    };
    const Node& last = given == 0 ? launch.kernel : launch.arguments.back();
    (given > count ? launch.arguments[count] : last)
        .refuse(fmt::format("the case has {} [[arg]], and {} takes {}: the inputs {}, and then the outputs {}", given,
                            definition.name, count, names(definition.inputs), names(definition.outputs)));
}

std::string name_of(const Port& port, size_t index) {
    return port.presence == Port::Presence::Dynamic ? fmt::format("{}[{}]", port.name, index) : port.name;
}

// The output's keys are about the input's buffer.
void merge_in_place(const Node& table, Region output, Region& input) {
    for (const char* key : {"input", "fill", "random"}) {
        if (const Node* contents = table.find(key))
            contents->refuse(fmt::format("'{}' is written in place, so it starts as the input does", input.name));
    }
    if (output.bytes != input.bytes) {
        table.refuse(fmt::format("'{}' is written in place, but has {} bytes as an input and {} as an output",
                                 input.name, input.bytes, output.bytes));
    }
    if ((output.save && input.save) || (output.expected && input.expected))
        table.refuse(fmt::format("'{}' is written in place, so only its output needs 'expect' or 'save'", input.name));
    if (output.save) input.save = std::move(output.save);
    if (!output.expected) return;
    input.expected = std::move(output.expected);
    input.tolerance = output.tolerance;
    input.allowance = output.allowance;
}

class Lowering {
public:
    Lowering(const cases::Case& launch, const Definition& definition, uint64_t gm_bytes)
        : case_(launch), definition_(definition), room_(gm_bytes) {}

    Call read_call() {
        const cases::OperatorKeys& keys = *case_.operator_keys;
        Call call{case_.kernel,
                  {},
                  {},
                  keys.attributes,
                  keys.tiling,
                  keys.key,
                  {},
                  case_.flags,
                  std::filesystem::path(*case_.kernel.file).parent_path()};
        if (case_.blocks) call.blocks = case_.blocks->integer(1);
        const Node* argument = case_.arguments.data();
        for (const Port& port : definition_.inputs) {
            std::vector<Tensor>& tensors = call.inputs.emplace_back();
            std::vector<size_t>& regions = inputs_.emplace_back();
            for (const Node* table : tensor_tables(*argument++, port)) {
                LoadedInput input = load_input(*table, port, room_);
                regions.push_back(add(std::move(input.region), name_of(port, tensors.size())));
                tensors.push_back(std::move(input.tensor));
            }
        }
        for (const Port& port : definition_.outputs) {
            std::vector<Tensor>& tensors = call.outputs.emplace_back();
            for (const Node* table : output_tables_.emplace_back(tensor_tables(*argument++, port)))
                tensors.push_back(stated_output(*table, port, definition_));
        }
        return call;
    }

    cases::Plan plan_for(const Launch& launch) {
        for (size_t port = 0; port < launch.outputs.size(); ++port) add_outputs(port, launch.outputs[port]);
        for (const Parameter& parameter : launch.parameters) add_parameter(parameter);
        if (launch.blocks > 0) plan_.launcher = binary::read_kernel_binary(launch.binary.path).kernels.at(0).launcher;
        return std::move(plan_);
    }

private:
    size_t add(Region region, std::string name) {
        if (region.role != cases::Role::Parameter) {
            cases::require_room(case_.kernel, region.bytes, room_);
            room_ -= region.bytes;
        }
        region.name = std::move(name);
        plan_.regions.push_back(std::move(region));
        return plan_.regions.size() - 1;
    }

    size_t add_bytes(const Parameter& parameter, cases::Role role, std::vector<std::byte> bytes) {
        Region region;
        region.role = role;
        region.bytes = role == cases::Role::Workspace ? parameter.size : bytes.size();
        region.start.bytes = std::move(bytes);
        return add(std::move(region), parameter.name);
    }

    void add_outputs(size_t port, const std::vector<Output>& outputs) {
        std::vector<size_t>& regions = outputs_.emplace_back();
        for (const Output& output : outputs) {
            const size_t index = regions.size();
            const Node& table = *output_tables_[port].at(index);
            Region region = load_output(table, output, room_);
            if (output.input) {
                regions.push_back(inputs_[*output.input][index]);
                merge_in_place(table, std::move(region), plan_.regions[regions.back()]);
            } else {
                regions.push_back(add(std::move(region), name_of(definition_.outputs[port], index)));
            }
        }
    }

    size_t region_at(const Place& place) const {
        return (place.is_output ? outputs_ : inputs_)[place.port][place.index];
    }

    void add_parameter(const Parameter& parameter) {
        const size_t pointer = add_bytes(parameter, cases::Role::Parameter, std::vector<std::byte>(sizeof(void*)));
        if (parameter.kind == Parameter::Kind::Null) return;
        const cases::Role role =
            parameter.kind == Parameter::Kind::Workspace ? cases::Role::Workspace : cases::Role::Written;
        const size_t target = parameter.kind == Parameter::Kind::Tensor ? region_at(parameter.tensor)
                                                                        : add_bytes(parameter, role, parameter.bytes);
        plan_.links.push_back({pointer, 0, target});
        for (const auto& [offset, place] : parameter.addresses)
            plan_.links.push_back({target, offset, region_at(place)});
    }

    const cases::Case& case_;
    const Definition& definition_;
    uint64_t room_;
    cases::Plan plan_;
    std::vector<std::vector<size_t>> inputs_, outputs_;  // the regions of each port
    std::vector<std::vector<const Node*>> output_tables_;
};

}  // namespace

CaseLaunch plan_case(const std::filesystem::path& installation, const cases::Case& launch, const Chip& chip,
                     uint64_t gm_bytes) {
    const Operator subject = operator_of(installation, launch);
    require_arguments(launch, subject.definition());
    Lowering lowering(launch, subject.definition(), gm_bytes);
    Launch prepared = subject.prepare(lowering.read_call(), chip);
    cases::Plan plan = lowering.plan_for(prepared);
    return {std::move(prepared.binary), std::move(plan), std::move(prepared.choice)};
}

}  // namespace davsim::operators
