#include "tools/operator/operator.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/host/operator/names.h"
#include "tools/operator/host/registrations.h"
#include "tools/operator/parameters.h"
#include "tools/operator/plan_request.h"
#include "tools/operator/tiling_fields.h"
#include "tools/support/text.h"

namespace davsim::operators {
namespace {

namespace fs = std::filesystem;

// The kernel copies its tiling data in whole blocks.
constexpr uint64_t kTilingBlockBytes = 32;

fs::path checked_folder(const fs::path& folder) {
    std::error_code error;
    if (!fs::is_directory(folder, error)) {
        throw BadInput(fmt::format("cannot read the operator's folder '{}': {}", folder.string(),
                                   error ? error.message() : "it is no folder"));
    }
    if (!fs::is_directory(folder / "op_host", error))
        throw BadInput(fmt::format("'{}' is no operator's folder, since it has no op_host", folder.string()));
    return fs::canonical(folder);
}

// Sources that it shares with others may have brought their definitions along.
Definition choose_definition(const Json& operators, const fs::path& folder, const std::string& name) {
    if (operators.empty())
        throw BadInput(fmt::format("'{}' defines no operator: no source of its op_host has OP_ADD", folder.string()));
    const std::string wanted = plain_name(name.empty() ? folder.filename().string() : name);
    std::vector<std::string> names;
    for (const Json& entry : operators) {
        names.push_back(entry.at("name"));
        if (plain_name(names.back()) == wanted) return Definition(entry);
    }
    for (const Json& entry : operators) {
        if (plain_name(entry.at("function").get<std::string>()) == wanted) return Definition(entry);
    }
    if (name.empty() && names.size() == 1) return Definition(operators[0]);
    const std::string problem =
        name.empty() ? "several operators, so 'entry' must choose" : "no operator '" + name + "'";
    throw BadInput(fmt::format("'{}' defines {}; it has: {}", folder.string(), problem, fmt::join(names, ", ")));
}

void require_tiling(const Definition& definition, const cases::Node& origin) {
    if (definition.has_tiling || !definition.for_this_chip) return;
    origin.refuse(
        fmt::format("no source for this chip registers a tiling with IMPL_OP_OPTILING({}); if one does elsewhere, {}",
                    definition.name, how_to_add_a_tree()));
}

// An absent port has the type and the format of the combination.
std::vector<op::KernelTensor> kernel_tensors(const std::vector<Port>& ports, const Json& planned, size_t combination) {
    std::vector<op::KernelTensor> tensors;
    for (const Port& port : ports) {
        const Json& list = planned.at(tensors.size());
        const std::string type = list.empty() ? port.types.at(combination) : list[0].at("type").get<std::string>();
        const std::string format =
            list.empty() ? port.formats.at(combination) : list[0].at("format").get<std::string>();
        tensors.push_back({port.name, op::type_named(type).value(), op::format_named(format).value(), list.empty()});
    }
    return tensors;
}

// Puts the call's place before what `work` throws.
template <typename Work>
auto for_call(const Call& call, const Work& work) {
    try {
        return work();
    } catch (const CompileError& error) {
        throw CompileError(fmt::format("{}: {}", call.origin.origin(), error.what()));
    } catch (const BadInput& error) {
        call.origin.refuse(error.what());
    }
}

// The bundled Ascend C is a part of the vendor's, and the vendor's operators reach beyond it.
std::string advice_on_library(const std::string& messages) {
    const auto lacks = [&](const char* words) { return messages.find(words) != messages.npos; };
    if (!lacks("' file not found") && !lacks("undeclared identifier") && !lacks("no member named") &&
        !lacks("unknown type name") && !lacks("no template named"))
        return "";
    constexpr const char* kVariable = "DAVSIM_ASCEND_C";
    const char* chosen = std::getenv(kVariable);
    if (chosen && *chosen) return "";
    return fmt::format(
        "\ndavsim: it was compiled with the bundled Ascend C; if it needs the vendor's, name a checkout of asc-devkit "
        "in {}",
        kVariable);
}

}  // namespace

Operator::Operator(const fs::path& installation, const fs::path& folder, const std::vector<fs::path>& sources,
                   const std::string& name)
    : installation_(installation),
      folder_(checked_folder(folder)),
      trees_(further_trees(folder_, sources)),
      planner_(installation, build_host_library(installation, folder_, trees_)) {
    const Json description = planner_.ask({{"ask", "describe"}}, {});
    definition_ = choose_definition(description.at("operators"), folder_, name);
    classes_ = TilingClasses(description);
}

cache::File Operator::compile_kernel(const Call& call, const Json& plan, uint64_t key) const {
    op::KernelRequest request;
    request.folder = folder_;
    request.trees = trees_;
    request.type = definition_.name;
    request.file = definition_.file;
    request.function = definition_.function;
    request.inputs = kernel_tensors(definition_.inputs, plan.at("inputs"), plan.at("combination"));
    request.outputs = kernel_tensors(definition_.outputs, plan.at("outputs"), plan.at("combination"));
    request.key = key;
    request.batch_mode = plan.at("schedule_mode") == 1;
    request.classes = classes_.classes;
    request.registered = classes_.registered;
    request.reports_shapes = std::ranges::any_of(definition_.outputs, &Port::shape_depends_on_compute);
    const op::KernelSource source = op::kernel_source(request);

    cache::Compiler compiler(installation_);
    const cache::File text = compiler.keep(source.text);
    cache::Compilation compilation{{"-shared", "-fPIC", "-O2"}};
    std::vector<std::string>& words = compilation.arguments;
    words.insert(words.end(), source.flags.begin(), source.flags.end());
    words.insert(words.end(), call.flags.begin(), call.flags.end());
    words.push_back(text.path);
    compilation.folder = fs::absolute(call.folder / ".");
    compilation.may_have_relative_paths = !call.flags.empty();

    cache::Compiled compiled = std::move(compiler.compile({compilation}).front());
    if (!compiled.file) {
        const std::string what = fmt::format("the kernel of {} does not compile for key {}", definition_.name, key);
        throw CompileError(describe_failure(what, compiled, trees_) + advice_on_library(compiled.messages));
    }
    fmt::print(stderr, "{}", support::printable(compiled.messages));
    return std::move(*compiled.file);
}

Launch Operator::prepare(const Call& call, const Chip& chip) const {
    require_tiling(definition_, call.origin);
    const Json request = plan_request(definition_, call);
    const Json plan = for_call(call, [&] { return planner_.ask(request, chip); });

    Launch launch;
    launch.outputs = outputs_in(plan, definition_, call);
    std::vector<std::byte> tiling = tiling_data_in(plan);
    Choice& choice = launch.choice;
    choice.name = definition_.name;
    choice.key = plan.at("key");
    choice.workspace = plan.at("workspace");
    choice.ub_bytes = plan.at("local_memory");
    choice.tiling_bytes = tiling.size();
    plan.at("library_tilings").get_to(choice.library_tilings);
    if (plan.at("blocks") == 0) return launch;

    launch.blocks = choice.blocks = call.blocks.value_or(plan.at("blocks").get<int64_t>());
    choice.key = call.key.value_or(choice.key);
    if (call.key) choice.overridden.emplace_back("key");
    if (call.blocks) choice.overridden.emplace_back("blocks");
    launch.binary = for_call(call, [&] { return compile_kernel(call, plan, choice.key); });

    // The kernel's own struct comes first, since it is what gives the bytes their meaning.
    const binary::KernelBinary compiled =
        for_call(call, [&] { return binary::read_kernel_binary(launch.binary.path); });
    const std::vector<binary::Parameter>& read = compiled.kernels.at(0).parameters.back().members;
    const std::optional<binary::Parameter> layout =
        read.empty() ? classes_.layout_for(definition_.name, choice.key) : read.front();
    const uint64_t bytes = std::max<uint64_t>({tiling.size(), layout ? layout->bytes : 0, 1});
    tiling.resize((bytes + kTilingBlockBytes - 1) / kTilingBlockBytes * kTilingBlockBytes);
    if (layout) {
        settle_fields(*layout, call.tiling, tiling, choice);
    } else if (!call.tiling.table().empty()) {
        call.tiling.items[0].refuse(
            fmt::format("the tiling's fields are not known, since the kernel reads no single struct with "
                        "GET_TILING_DATA for key {}",
                        choice.key));
    }
    launch.parameters = parameters_of(definition_, call, launch, std::move(tiling));
    return launch;
}

}  // namespace davsim::operators
