#include "tools/run/run_case.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "model/base/settings/settings.h"
#include "runtime/host/choices/protocol.h"
#include "tools/case/shared_image.h"
#include "tools/data/files.h"
#include "tools/operator/case_advice.h"
#include "tools/operator/case_launch.h"
#include "tools/run/case_traces.h"
#include "tools/run/kernel_cache.h"
#include "tools/run/report_folder.h"
#include "tools/run/run.h"
#include "tools/support/bad_input.h"
#include "tools/support/file_names.h"
#include "tools/support/process.h"

namespace davsim::run {
namespace {

namespace fs = std::filesystem;
using cases::Case;

// The command line wins over the case.
Options merged(Options options, const Case& launch, const fs::path& bundled) {
    if (launch.config && !options.config_given) {
        const std::string& name = launch.config->string();
        options.config = model::Config::is_bundled(bundled, name) ? name : launch.config->path().string();
    }
    std::vector<std::string> overrides;
    overrides.reserve(launch.overrides.size());
    for (const cases::Override& figure : launch.overrides) overrides.push_back(figure.option);
    options.overrides.insert(options.overrides.begin(), overrides.begin(), overrides.end());
    if (launch.checks && !options.checks_given) options.checks = *launch.checks;
    options.suppressions.insert(options.suppressions.end(), launch.suppressions.begin(), launch.suppressions.end());
    return options;
}

// The loader knows a case's figures only as options, so its messages get their lines here.
model::Config config_of(const fs::path& installation, const Options& options, const Case& launch) {
    try {
        return checked_config(installation, options);
    } catch (const model::ConfigError& error) {
        const auto is_at_fault = [&](const std::string& option) {
            return error.origin == model::Config::origin_of_override(option);
        };
        for (const cases::Override& figure : launch.overrides) {
            if (is_at_fault(figure.option)) throw BadInput(fmt::format("{}: {}", figure.origin, error.problem));
        }
        if (launch.config && !options.config_given && std::ranges::none_of(options.overrides, is_at_fault))
            launch.config->refuse(error.what());
        throw;
    }
}

// Finds out before a long run that an output could not be saved.
void require_writable(const cases::Node& save) {
    const fs::path file = fs::absolute(save.path());
    const auto refuse = [&](std::string_view why) {
        save.refuse(fmt::format("cannot save '{}': {}", save.string(), why));
    };
    std::error_code error;
    if (!file.has_filename() || fs::is_directory(file, error)) refuse("it is a folder");
    fs::path folder = file.parent_path();
    while (folder.has_relative_path() && !fs::exists(folder, error)) folder = folder.parent_path();
    if (access((folder / ".").c_str(), W_OK) != 0) refuse(std::strerror(errno));
}

binary::KernelBinary read_binary(const fs::path& file, const Case& launch) {
    try {
        return binary::read_kernel_binary(file);
    } catch (const BadInput& error) {
        launch.kernel.refuse(error.what());
    }
}

// The binary stands in for the case's kernel and for the flags that would compile it.
void replace_kernel(std::vector<Case>& variants, const fs::path& file) {
    binary::read_kernel_binary(file);  // so that a bad file is not blamed on the case
    const Case first = variants.front();
    if (first.operator_keys)
        first.kernel.refuse("an operator's tiling chooses its kernel, so --kernel cannot replace it");
    for (Case& variant : variants) {
        if (variant.flags != first.flags || variant.kernel.string() != first.kernel.string())
            variant.kernel.refuse(
                "the matrix varies the kernel, its flags or its defines, so --kernel cannot replace it");
        variant.kernel.letters = fs::absolute(file);
    }
}

// A level of optimisation among the case's own flags still wins.
void compile_for_debugger(std::vector<Case>& variants, const Options& options) {
    if (variants.size() > 1 && !options.variant)
        throw BadInput(fmt::format("--gdb runs one variant; choose it with --variant, from 1 to {}", variants.size()));
    for (Case& variant : variants) {
        variant.flags.insert(variant.flags.begin(), "-O0");
        variant.flags.emplace_back("-g");
    }
}

// A kernel that writes past a buffer which only its `expect` sized may be right, and the data short.
void look_for_short_data(const cases::Region& region, const Summary& summary, Verdict& verdict) {
    const std::string allocation = fmt::format("allocation of {} bytes", region.bytes);
    const auto leaves_it = [&](const std::string& message) {
        return message.find(" writes ") != message.npos && message.find(allocation) != message.npos;
    };
    const auto overrun = std::ranges::find_if(summary.out_of_bounds, leaves_it);
    if (!region.sized_by || overrun == summary.out_of_bounds.end()) return;
    const cases::Node& expect = *region.sized_by;
    verdict.notes.push_back(fmt::format(
        "{}: the kernel writes more than the {} bytes of 'expect' for '{}', so that may be too short; if it "
        "is whole, say so with a 'shape'",
        expect.origin(), region.bytes, region.name));
    // A list and an .npy file state their size, while a raw file that was cut off looks whole.
    const bool is_raw = expect.kind == cases::Node::Kind::String && !support::has_extension(expect.path(), ".npy");
    // Only a copy has reason to round its length up, so a scalar store must not get away with a warning.
    const bool is_no_padding = summary.errors == 0 && overrun->starts_with("S writes");
    // Short data would not explain a kernel's other errors.
    const bool explains_all =
        std::cmp_less_equal(summary.errors, std::ranges::count_if(summary.out_of_bounds, leaves_it));
    verdict.has_short_data |= (is_raw && explains_all) || is_no_padding;
}

// One variant. The constructor refuses all bad input, and simulates nothing.
class Launch {
public:
    Launch(const fs::path& installation, const Options& given, const Case& launch)
        : installation_(installation),
          case_(launch),
          options_(merged(given, launch, host::bundled_configs(installation))),
          config_(config_of(installation, options_, launch)) {
        const model::Settings settings(config_);
        if (launch.max_cycles && settings.skip == model::Skip::Timing)
            throw std::runtime_error("the case has max_cycles, which a run that skips timing cannot check");
        shape_ = launch.shape(settings.most_blocks);
        plan(settings);
        for (const cases::Region& region : plan_.regions) {
            if (region.save) require_writable(*region.save);
        }
        const CaseTraces checked(plan_, options_.traces);
    }

    int run() {
        const cases::SharedImage image(plan_, shape_);
        const auto conclude = [&](const Summary& summary) {
            Verdict verdict = judge(image, summary);
            add_traces(verdict);
            return verdict;
        };
        const operators::Choice* choice = choice_ ? &*choice_ : nullptr;
        const auto amend = [&](nlohmann::ordered_json& launch) {
            operators::point_advice_at_case(launch, case_, choice);
        };
        return run_and_report(installation_, options_, config_, command_for(image), {conclude, amend, choice});
    }

private:
    std::vector<std::string> command_for(const cases::SharedImage& image) const {
        return {installation_ / "libexec/davsim-case", binary_.path, plan_.launcher,
                std::to_string(image.descriptor())};
    }

    void plan(const model::Settings& settings) {
        case_.operator_keys ? plan_operator(settings) : plan_kernel(settings);
    }

    void plan_kernel(const model::Settings& settings) {
        binary_ = kernel_binary_of(installation_, case_);
        plan_ = cases::plan_launch(case_, read_binary(binary_.path, case_), settings.gm.bytes);
    }

    void plan_operator(const model::Settings& settings) {
        operators::CaseLaunch launch =
            operators::plan_case(installation_, case_, {options_.config, options_.overrides}, settings.gm.bytes);
        binary_ = std::move(launch.binary);
        plan_ = std::move(launch.plan);
        shape_.grid = {launch.choice.blocks};
        if (!shape_.has_ub_bytes) shape_.ub_bytes = static_cast<int64_t>(launch.choice.ub_bytes);
        shape_.has_ub_bytes |= shape_.ub_bytes > 0;
        choice_ = std::move(launch.choice);
    }

    Verdict judge(const cases::SharedImage& image, const Summary& summary) const {
        Verdict verdict{*case_.kernel.file, case_.variant, case_.name, case_.max_cycles, image.completed(), 0, {}};
        for (const cases::Region& region : plan_.regions) look_for_short_data(region, summary, verdict);
        if (!verdict.completed) return verdict;
        for (const LaunchSummary& launch : summary.launches) verdict.cycles += launch.cycles;
        for (size_t at = 0; at < plan_.regions.size(); ++at) {
            const cases::Region& region = plan_.regions[at];
            const std::span got = image.bytes_of(at);
            if (region.expected) {
                verdict.arguments.push_back(
                    ComparedArgument::of(region.name, got, *region.expected, region.tolerance, region.allowance));
            }
            if (!region.save) continue;
            const data::Tensor& layout = region.expected ? *region.expected : region.start;
            const fs::path file = fs::absolute(region.save->path());
            fs::create_directories(file.parent_path());
            data::write_tensor(file, {layout.type, layout.shape, {got.begin(), got.end()}});
        }
        return verdict;
    }

    // The verdict stands whatever becomes of this.
    void add_traces(Verdict& verdict) try {
        const model::Skip skip = model::skip_setting(config_);
        CaseTraces traces(plan_, options_.traces);
        if (skip == model::Skip::Nothing || skip == model::Skip::Timing)
            traces.add_mismatches(verdict, options_.profiles);
        if (traces.empty() || verdict.has_short_data) return;
        if (!verdict.completed) throw std::runtime_error("the launch did not complete");
        if (shape_.grid.x == 0) throw std::runtime_error("the operator launches no kernel");
        // The first run has used up the data.
        plan(model::Settings(config_));
        const cases::SharedImage image(plan_, shape_);
        traces.run(command_for(image), verdict);
    } catch (const std::exception& error) {
        verdict.notes.push_back(fmt::format("there is no trace: {}", error.what()));
    }

    const fs::path& installation_;
    const Case& case_;
    Options options_;
    model::Config config_;
    isa::LaunchShape shape_;
    KernelFile binary_;
    cases::Plan plan_;
    std::optional<operators::Choice> choice_;
};

int run_all(const fs::path& installation, const Options& options, const std::vector<Case>& variants) {
    // Their data is not kept, since all of it together may not fit in memory.
    for (const Case& variant : variants) {
        try {
            const Launch checked(installation, options, variant);
        } catch (const BadInput& error) {
            throw BadInput(fmt::format("{}\n  in variant {} ({})", error.what(), variant.variant, variant.name));
        }
    }
    if (options.report_folder) prepare_variant_folders(*options.report_folder, variants.size());
    prepare_log_file(options);
    int worst = 0;
    std::vector<size_t> failed;
    for (const Case& variant : variants) {
        Options own = options;
        for (watch::Request& request : own.watches) {
            if (request.folder) *request.folder /= std::to_string(variant.variant);
        }
        if (own.report_folder) *own.report_folder /= std::to_string(variant.variant);
        const int status = Launch(installation, own, variant).run();
        support::allow_interruption();
        worst = worst == host::kExitFindings || status == host::kExitFindings ? host::kExitFindings
                                                                              : std::max(worst, status);
        if (status != 0) failed.push_back(variant.variant);
    }
    fmt::print(stderr, "davsim: {} of {} variants passed{}{}\n", variants.size() - failed.size(), variants.size(),
               failed.empty() ? "" : "; these failed: ", fmt::join(failed, ", "));
    return worst;
}

}  // namespace

int run_case(const fs::path& installation, const Options& options) {
    const std::string& file = options.command.front();
    std::vector<Case> variants = cases::read_case(file);
    if (options.kernel) replace_kernel(variants, *options.kernel);
    if (options.gdb) compile_for_debugger(variants, options);
    if (!options.variant && !variants.front().name.empty()) return run_all(installation, options, variants);
    const int64_t number = options.variant.value_or(1);
    if (number < 1 || number > std::ssize(variants)) {
        throw BadInput(fmt::format("--variant {}: the variants of '{}' are 1 to {}", number, file, variants.size()));
    }
    Launch launch(installation, options, variants[number - 1]);
    prepare_log_file(options);
    return launch.run();
}

}  // namespace davsim::run
