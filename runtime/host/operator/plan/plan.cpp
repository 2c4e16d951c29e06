#include "runtime/host/operator/plan/plan.h"

#include <algorithm>
#include <numeric>

#include "aclnn/opdev/bfloat16.h"
#include "aclnn/opdev/fp16_t.h"
#include "ascendc/host_api/tiling/template_argument.h"
#include "base/dlog_pub.h"
#include "platform/platform_infos_def.h"
#include "runtime/host/operator/names.h"
#include "runtime/host/operator/plan/inference.h"
#include "runtime/host/operator/plan/refusal.h"
#include "runtime/host/operator/registry.h"

namespace davsim::op {
namespace {

constexpr size_t kMostTilingBytes = 1 << 20;

bool has_only_empty_outputs(const Call& call) {
    bool has_any = false;
    for (const Argument& output : call.outputs) {
        if (!std::ranges::all_of(output.tensors, &Operand::is_empty)) return false;
        has_any |= !output.tensors.empty();
    }
    return has_any;
}

bool has_empty_tensor(Call& call) {
    return std::ranges::any_of(call.arguments(), [](const Argument* argument) {
        return std::ranges::any_of(argument->tensors, &Operand::is_empty);
    });
}

// A package of custom operators never runs the parse, so its failure leaves the decision to the tiling.
const void* parse_compile_info(const Functions& functions, gert::ComputeNodeInfo& node, fe::PlatFormInfos& platform,
                               const Progress& progress) {
    void* info = nullptr;
    if (functions.parse == nullptr) return info;
    progress.run("tiling parse", [&] {
        info = functions.new_compile_info();
        gert::TilingParseContext context(node, platform, info);
        if (functions.parse(&context) != ge::GRAPH_SUCCESS)
            dlog_warn(OP, "the tiling parse of %s failed, so the tiling has only what it filled in",
                      node.GetNodeType());
    });
    return info;
}

void run_tiling(Call& call, TilingState& state, const Progress& progress) {
    const std::string& type = call.definition.spec.type;
    const Functions& functions = *call.definition.functions;
    if (functions.tiling == nullptr)
        refuse("no source registers a tiling for {}, with IMPL_OP_OPTILING or AICore().SetTiling", type);
    gert::ComputeNodeInfo node = call.node();
    state.compile_info = parse_compile_info(functions, node, *state.platform, progress);
    gert::TilingContext context(node, state);
    ge::graphStatus status = ge::GRAPH_SUCCESS;
    progress.run("tiling", [&] { status = functions.tiling(&context); });
    if (status != ge::GRAPH_SUCCESS) refuse("the tiling of {} refuses this call", type);
    save_attached_tilings();

    if (state.key == INVALID_TILING_KEY) refuse("the tiling of {} chose template arguments that make no key", type);
    if (state.blocks == 0 && !has_empty_tensor(call))
        refuse("the tiling of {} asks for no blocks, though no tensor is empty; it must call SetBlockDim", type);
    if (state.data.GetDataSize() > kMostTilingBytes) {
        refuse("the tiling of {} has {} bytes of data, and there is room for {}", type, state.data.GetDataSize(),
               kMostTilingBytes);
    }
}

template <typename Number>
std::string hex_of_number(Number number) {
    return hex_of(&number, sizeof(number));
}

// One element, or one byte of a narrower type.
std::string initial_element(const Port& port, size_t combination) {
    const long double number = port.initial(combination).number;
    const ge::DataType type = port.types[combination];
    const size_t bytes = std::max<int64_t>(ge::GetSizeInBytes(1, type), 1);
    if (number == 0) return hex_of(std::string(bytes, 0).data(), bytes);
    if (type == ge::DT_DOUBLE) return hex_of_number(static_cast<double>(number));
    if (type == ge::DT_FLOAT) return hex_of_number(static_cast<float>(number));
    if (type == ge::DT_FLOAT16) return hex_of_number(::op::fp16_t(static_cast<float>(number)));
    if (type == ge::DT_BF16) return hex_of_number(::op::bfloat16(static_cast<float>(number)));
    // The integers, with bool, are all that is left of the first types.
    if (type > ge::DT_BOOL) refuse("{} is {}, which InitValue can only clear", port.spec.name, type_name(type));
    const uint64_t bits = number < 0 ? static_cast<int64_t>(number) : static_cast<uint64_t>(number);
    return hex_of(&bits, bytes);
}

Json settled_tensors(const std::vector<Argument>& arguments, size_t combination, bool sets_initial_values) {
    Json lists = Json::array();
    for (const Argument& argument : arguments) {
        Json& list = lists.emplace_back(Json::array());
        for (const Operand& tensor : argument.tensors) {
            list.push_back(
                {{"type", type_name(*tensor.type)}, {"shape", *tensor.shape}, {"format", format_name(*tensor.format)}});
            if (sets_initial_values && !argument.port->spec.initial.empty())
                list.back()["initial"] = initial_element(*argument.port, combination);
        }
    }
    return lists;
}

void refuse_if_unsupported(const Definition& definition) {
    if (definition.spec.communicates)
        refuse("{} communicates with other chips (MC2), and davsim simulates one", definition.spec.type);
    if (definition.is_for_this_chip) return;
    std::vector<std::string> chips;
    chips.reserve(definition.spec.chips.size());
    for (const auto& [chip, config] : definition.spec.chips) chips.push_back(chip);
    refuse("{} is defined for {}, and not for this chip; its definition needs AICore().AddConfig(\"ascend950\")",
           definition.spec.type, chips.empty() ? "no AI core" : listed(chips, "and"));
}

}  // namespace

Json plan(const Definition& definition, const Json& request, const Progress& progress) {
    refuse_if_unsupported(definition);
    Call call(definition, request);
    const size_t combination = settle_types(call, progress);
    settle_shapes(call, progress);

    std::vector<char> data(kMostTilingBytes);
    fe::PlatFormInfos platform;
    TilingState state{.data = {data.data(), data.size()},
                      .platform = &platform,
                      .deterministic_level = request.value("deterministic", false)};
    if (definition.spec.launches_when_empty || !has_only_empty_outputs(call)) run_tiling(call, state, progress);

    return {
        {"combination", combination},
        {"inputs", settled_tensors(call.inputs, combination, false)},
        {"outputs", settled_tensors(call.outputs, combination, state.needs_atomic)},
        {"attributes", call.attributes.by_name()},
        {"key", state.key},
        {"blocks", state.blocks},
        {"workspace", std::accumulate(state.workspaces, state.workspaces + state.workspace_count, size_t{0})},
        {"schedule_mode", state.schedule_mode},
        {"local_memory", state.local_memory},
        {"needs_atomic", state.needs_atomic},
        {"tiling", hex_of(data.data(), state.data.GetDataSize())},
    };
}

}  // namespace davsim::op
