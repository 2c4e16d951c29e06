#include "tools/worker/session.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <set>

#include "acl/acl.h"
#include "runtime/host/choices/check_names.h"
#include "runtime/host/choices/log_levels.h"
#include "runtime/host/choices/protocol.h"
#include "runtime/host/choices/text.h"
#include "runtime/host/device/own_hosts.h"
#include "runtime/host/launch/traces.h"
#include "tools/case/shape.h"
#include "tools/case/trace_request.h"
#include "tools/run/report_folder.h"
#include "tools/run/run.h"
#include "tools/worker/values.h"

namespace davsim::worker {
namespace {

namespace fs = std::filesystem;

std::string inherited(const char* variable, std::string_view otherwise) {
    const char* value = std::getenv(variable);
    return std::string(value && *value ? value : otherwise);
}

struct Call {
    isa::LaunchShape shape;
    cases::Plan plan;
};

isa::LaunchShape shape_in(const Json& header, const std::string& kernel, int64_t most_blocks) {
    cases::Node given;
    for (const char* key : {"blocks", "threads", "ub_bytes"}) {
        if (header.contains(key)) given.items.push_back(node_of(header[key], kernel, key));
    }
    return cases::read_shape(given.find("blocks"), given.find("threads"), given.find("ub_bytes"), most_blocks);
}

Call bind_call(const Json& header, const binary::KernelInfo& kernel, const std::vector<Memory>& memories,
               const model::Settings& settings) try {
    std::vector<cases::Node> arguments;
    for (const Json& argument : header.at("arguments"))
        arguments.push_back(node_of(argument.at("value"), argument.at("origin")));
    std::vector<cases::Region> regions;
    uint64_t room = settings.gm.bytes;
    for (const Memory& memory : memories) {
        cases::require_room(node_of(0, memory.name), memory.bytes, room);
        room -= memory.bytes;
        regions.push_back(memory.region());
    }
    return {shape_in(header, kernel.name, settings.most_blocks),
            cases::bind_arguments(kernel, arguments, std::move(regions), room)};
} catch (const BadInput& error) {
    throw BadArgument(error.what());
}

void start(binary::Launcher launcher, const Call& call, void* stream) {
    struct alignas(512) Piece {  // enough for any parameter's type
        std::array<std::byte, 512> bytes;
    };
    std::vector<std::vector<Piece>> copies;
    std::vector<const void*> arguments;
    for (const cases::Region& region : call.plan.regions) {
        if (region.role != cases::Role::Parameter) continue;
        Piece* const copy = copies.emplace_back(region.bytes / sizeof(Piece) + 1).data();
        std::ranges::copy(region.start.bytes, reinterpret_cast<std::byte*>(copy));
        arguments.push_back(copy);
    }
    davsim_shape_launch(&call.shape);
    launcher(call.shape.grid.x, stream, arguments.data());
}

}  // namespace

run::Options options_of(const Json& choices) {
    run::Options options;
    options.config = choices.value("config", inherited(host::kConfigVariable, model::Config::kDefaultName));
    const std::string overrides = inherited(host::kOverridesVariable, "");
    for (const std::string_view line : host::split(overrides, '\n')) {
        if (!line.empty()) options.overrides.emplace_back(line);
    }
    for (const Json& figure : choices.at("set")) options.overrides.push_back(figure);
    options.checks = choices.contains("checks") ? host::parse_checks(choices["checks"].get<std::string>(), "checks")
                                                : host::checks_from_environment();
    options.suppressions = host::suppressions_from_environment();
    for (const Json& lines : choices.at("suppress")) {
        std::ranges::move(host::parse_suppressions(lines.get<std::string>(), "suppress"),
                          std::back_inserter(options.suppressions));
    }
    options.profiles = choices.at("profiles");
    host::log_levels_from_environment();  // the runtime would end the process for a bad one
    return options;
}

Session::Session(const fs::path& installation, const Json& choices, std::string journal)
    : bundled_(host::bundled_configs(installation)),
      journal_(std::move(journal)),
      options_(options_of(choices)),
      config_(run::checked_config(installation, options_)),
      settings_(config_) {
    run::pass_to_runtime(installation, options_, journal_);
    require_success(aclrtSetDevice(0));
    require_success(aclrtCreateStream(&stream_));
}

Json Session::describe() const {
    const auto& skip = std::get<std::string>(config_.figures().find("run.skip")->second.value);
    Json facts = {{"config", options_.config},
                  {"skipped", settings_.skip == model::Skip::Nothing ? Json() : Json(skip)}};
    std::set<std::string> files;
    Json figures = Json::object();
    if (!model::Config::is_bundled(bundled_, options_.config)) {
        facts["config"] = *files.insert(fs::absolute(options_.config)).first;
        for (const auto& [key, figure] : config_.figures()) {
            const std::string file = figure.origin.substr(0, figure.origin.rfind(':'));
            std::error_code ignored;
            if (!file.starts_with(bundled_.native()) && fs::is_regular_file(file, ignored))
                files.insert(fs::absolute(file));
            figures[key] = std::visit([](const auto& value) { return Json(value); }, figure.value);
        }
    }
    facts["files"] = files;
    facts["figures"] = std::move(figures);
    return facts;
}

void Session::launch(Request& request, const Libraries& libraries, const Channel& channel) const {
    const Json& header = request.header;
    const Libraries::Library& library = libraries.at(header.at("binary"));
    const binary::KernelInfo& kernel = library.manifest.kernels.at(header.at("kernel"));
    std::vector<Memory> memories;
    for (const Json& memory : header.at("memories"))
        memories.emplace_back(memory, std::move(request.parts.at(memories.size())));
    Call call = bind_call(header, kernel, memories, settings_);

    host::begin_program();
    const Allocations allocations(call.plan, memories);
    if (header.contains("traces")) {
        std::vector<void*> regions(memories.size());
        for (size_t at = 0; at < regions.size(); ++at) regions[at] = allocations[at];
        host::trace_next_launch(cases::read_trace_request(header["traces"], regions));
    }
    start(library.launcher_of(kernel), call, stream_);
    const bool completed = aclrtSynchronizeStream(stream_) == ACL_SUCCESS;

    Json changed = Json::array();
    std::vector<std::span<const std::byte>> parts;
    for (size_t at = 0; completed && at < memories.size(); ++at) {
        const Memory& memory = memories[at];
        if (!memory.returns || memory.bytes == 0) continue;
        const std::span<const std::byte> contents = host::contents_of(allocations[at]);
        const bool was_written = memory.is_all_written();
        if (was_written && std::ranges::equal(contents, memory.contents)) continue;
        if (!was_written) read_back(at, allocations[at], memory);
        changed.push_back(
            {{"index", at}, {"written", was_written ? Json::array() : Json(host::last_written(allocations[at]))}});
        parts.push_back(contents);
    }
    channel.reply({{"memories", std::move(changed)}}, parts);
}

// This copy is what finds the bytes of an output that nothing wrote. The journal says whose findings follow.
void Session::read_back(size_t index, void* allocation, const Memory& memory) const {
    std::ofstream(journal_, std::ios::app) << Json{{"reads_back", index}}.dump() << '\n';
    const auto copy = std::make_unique_for_overwrite<std::byte[]>(memory.bytes);
    require_success(aclrtMemcpy(copy.get(), memory.bytes, allocation, memory.bytes, ACL_MEMCPY_DEVICE_TO_HOST));
}

void Session::write_report(const Request& request, const Channel& channel) const {
    run::Options options = options_;
    options.report_folder = request.text(0);
    request.header.at("command").get_to(options.command);
    run::prepare_report_folder(*options.report_folder);
    {
        // Gone before the reply, at which the caller may look into the folder.
        const run::TemporaryFile journal(*options.report_folder);
        if (!(std::ofstream(journal.path()) << request.text(1) << std::flush))
            throw BadInput(fmt::format("cannot write to the folder '{}'", options.report_folder->string()));
        const Json& choice = request.header.at("operator");
        run::report_on(options, config_, journal.path(), {request.header.at("status"), request.header.at("signal")},
                       choice.is_null() ? "" : choice.dump());
    }
    channel.reply(Json::object());
}

}  // namespace davsim::worker
