#include "tools/operator/kernel/kernel_source.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "tools/operator/kernel/build_settings.h"
#include "tools/operator/kernel/element_types.h"
#include "tools/operator/kernel/tiling_structs.h"
#include "tools/support/bad_input.h"

namespace davsim::op {
namespace {

namespace fs = std::filesystem;

std::string as_identifier(std::string name) {
    std::ranges::replace_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
    return name;
}

// A folder named arch35 holds what is for this chip.
fs::path entry_file(const KernelRequest& request, const BuildSettings& settings) {
    const fs::path kernels = request.folder / "op_kernel";
    const std::string own = request.folder.filename();
    std::vector<std::string> names;
    if (!settings.source.empty()) names.push_back(settings.source);
    for (const std::string& name : {request.file, own + "_apt", own})
        names.insert(names.end(), {"arch35/" + name + ".cpp", name + ".cpp"});
    for (const std::string& name : names) {
        if (fs::is_regular_file(kernels / name)) return kernels / name;
    }
    throw BadInput(fmt::format("{} has no kernel: expected {}. A definition names another file with opFile.value.",
                               request.type, (kernels / (request.file + ".cpp")).string()));
}

// An output that has an input's name is that input, written in place.
void define_tensor_macros(const KernelRequest& request, const BuildSettings& settings,
                          std::vector<std::string>& flags) {
    const auto define = [&](const KernelTensor& tensor, const char* suffix) {
        std::string name = as_identifier(tensor.name) + suffix;
        for (char& letter : name) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
        flags.push_back(fmt::format("-DDTYPE_{}={}", name, kernel_type_of(tensor.type)));
        flags.push_back(fmt::format("-DORIG_DTYPE_{}={}", name, tensor.type));
        flags.push_back(fmt::format("-DFORMAT_{}={}", name, tensor.format));
    };
    for (size_t index = 0; index < request.inputs.size(); ++index) {
        const KernelTensor& input = request.inputs[index];
        if (!input.is_absent || !settings.omitted_inputs.contains(index)) define(input, "");
    }
    for (size_t index = 0; index < request.outputs.size(); ++index) {
        const KernelTensor& output = request.outputs[index];
        if (output.is_absent && settings.omitted_outputs.contains(index)) continue;
        const bool is_input =
            std::ranges::find(request.inputs, output.name, &KernelTensor::name) != request.inputs.end();
        define(output, is_input ? "_REF" : "");
    }
}

// The prelude has made the entry an inline function. __kfc_workspace__ hands it the user's part of the workspace.
std::string wrapper_of(const KernelRequest& request) {
    std::vector<std::string> names;
    names.reserve(request.inputs.size() + request.outputs.size() + 1);
    for (const KernelTensor& input : request.inputs) names.push_back("in_" + as_identifier(input.name));
    for (const KernelTensor& output : request.outputs) names.push_back("out_" + as_identifier(output.name));
    if (request.reports_shapes) names.emplace_back("shapes");
    std::string parameters, arguments;
    for (const std::string& name : names) {
        parameters += "__gm__ uint8_t* " + name + ", ";
        arguments += name + ", ";
    }
    return fmt::format(R"(namespace davsim::wrapper {{
DAVSIM_WRAPPER __schedmode__({mode}) void {entry}({parameters}__kfc_workspace__ __gm__ uint8_t* workspace, __gm__ uint8_t* tiling) {{
#ifdef DAVSIM_TEMPLATE_ARGUMENTS
    ::{entry} DAVSIM_TEMPLATE_ARGUMENTS({arguments}workspace, tiling);
#else
    ::{entry}({arguments}workspace, tiling);
#endif
}}
}}
)",
                       fmt::arg("mode", request.batch_mode ? 1 : 0), fmt::arg("entry", request.function),
                       fmt::arg("parameters", parameters), fmt::arg("arguments", arguments));
}

}  // namespace

KernelSource kernel_source(const KernelRequest& request) {
    const BuildSettings settings = read_build_settings(request.folder, request.type, request.trees);
    KernelSource source;
    source.flags = {"--operator=" + request.folder.string(), fmt::format("-DTILING_KEY_VAR={}UL", request.key)};
    // Device code is inlined and simplified in any case. More would take a third of the compile time, and gain little.
    source.flags.emplace_back("-O0");
    for (const fs::path& tree : request.trees) source.flags.push_back("--operator-tree=" + tree.string());
    define_tensor_macros(request, settings, source.flags);
    if (!settings.auto_sync) source.flags.emplace_back("--cce-auto-sync=off");
    source.flags.insert(source.flags.end(), settings.options.begin(), settings.options.end());

    const std::string entry = entry_file(request, settings);
    const bool has_quote = entry.find('"') != std::string::npos;
    source.text =
        fmt::format("// The kernel of {} for the tiling key {}.\n#include <graph/c_types.h>\n{}#include {}\n{}",
                    request.type, request.key, declare_tiling_structs(request),
                    has_quote ? "<" + entry + ">" : '"' + entry + '"', wrapper_of(request));
    return source;
}

}  // namespace davsim::op
