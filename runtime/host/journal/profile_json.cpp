#include "runtime/host/journal/profile_json.h"

#include <fmt/format.h>

#include <cmath>
#include <span>

#include "runtime/host/journal/advice_json.h"
#include "runtime/host/journal/thread_json.h"
#include "runtime/host/process/library_code.h"
#include "runtime/host/process/process.h"

namespace davsim::host {
namespace {

using model::Cycles;

constexpr size_t kMostUbRanges = 512;

Json with(Json first, const Json& second) {
    first.update(second);
    return first;
}

Json json_of(const model::Totals& totals) {
    return {{"count", totals.count},
            {"cycles", totals.cycles},
            {"stall_cycles", totals.stall_cycles},
            {"bytes", totals.bytes}};
}

Cycles sum_of(const std::map<model::Cause, Cycles>& parts) {
    Cycles sum = 0;
    for (const auto& [cause, cycles] : parts) sum += cycles;
    return sum;
}

Json lines_of(const model::Profile& profile, const Json& instructions) {
    struct Line {
        Json place;
        model::Totals totals = {};
        Cycles critical = 0;
    };
    std::map<std::pair<std::string, uint32_t>, Line> lines;
    for (size_t index = 0; index < instructions.size(); ++index) {
        const model::InstructionProfile& instruction = profile.instructions[index];
        if (instruction.frames.empty()) continue;
        const Json& row = instructions[index];
        const Json place = {{"file", row["file"]}, {"line", row["line"]}, {"function", row["function"]}};
        Line& line = lines.try_emplace({row["file"], row["line"]}, Line{place}).first->second;
        line.totals += instruction.totals;
        if (instruction.is_scalar_code) line.totals.count -= instruction.totals.count;
        line.critical += sum_of(instruction.critical_cycles);
    }
    Json list = Json::array();
    for (const auto& [key, line] : lines) {
        list.push_back(with(with(line.place, json_of(line.totals)), {{"critical_cycles", line.critical}}));
    }
    return list;
}

Json critical_path_of(const model::Profile& profile, const Json& instructions) {
    std::map<std::tuple<std::string, uint32_t, std::string, std::string_view>, Cycles> parts;
    for (size_t index = 0; index < instructions.size(); ++index) {
        const Json& row = instructions[index];
        for (const auto& [cause, cycles] : profile.instructions[index].critical_cycles) {
            parts[{row["file"], row["line"], row["pipe"], name_of(cause)}] += cycles;
        }
    }
    std::multimap<Cycles, Json, std::greater<>> sorted;
    for (const auto& [key, cycles] : parts) {
        const auto& [file, line, pipe, cause] = key;
        sorted.emplace(cycles,
                       Json{{"file", file}, {"line", line}, {"pipe", pipe}, {"cause", cause}, {"cycles", cycles}});
    }
    Json list = Json::array();
    for (const auto& [cycles, part] : sorted) list.push_back(part);
    return list;
}

std::string resource_of(isa::Pipe pipe, model::Cause cause) {
    switch (cause) {
        case model::Cause::Work:
        case model::Cause::Latency:
        case model::Cause::Scalar: return std::string(model::name_of(pipe));
        case model::Cause::Bandwidth: return "GM bandwidth";
        default: return std::string(name_of(cause));
    }
}

// What has the largest share of the critical path.
Json bound_of(const model::Profile& profile, Cycles cycles) {
    std::map<std::string, Cycles> shares;
    for (const model::InstructionProfile& instruction : profile.instructions) {
        for (const auto& [cause, part] : instruction.critical_cycles)
            shares[resource_of(instruction.pipe, cause)] += part;
    }
    const auto largest = std::ranges::max_element(shares, {}, [](const auto& share) { return share.second; });
    if (largest == shares.end()) return {{"resource", "launch"}, {"share", 0}};
    return {{"resource", largest->first},
            {"share", static_cast<double>(largest->second) / static_cast<double>(cycles)}};
}

Json json_of(const model::Roofline& roofline) {
    Json units = Json::array();
    for (const model::Roofline::Unit& unit : roofline.units) {
        units.push_back(
            {{"name", unit.name}, {"operations", unit.operations}, {"peak_per_cycle", unit.peak_per_cycle}});
    }
    return {{"gm_bytes", roofline.gm_bytes}, {"gm_peak_per_cycle", roofline.gm_peak_per_cycle}, {"units", units}};
}

Json json_of(const model::VectorFunctionLimits& limits) {
    Json lines = Json::array();
    for (const model::VectorFunctionLimits::Line& line : limits.lines) {
        lines.push_back(with(source_of(line.frames), {{"name", line.name},
                                                      {"count", line.count},
                                                      {"cycles", line.cycles},
                                                      {"bank_conflict_cycles", line.conflict_cycles}}));
    }
    return {{"cycles", limits.cycles},
            {"limit", limits.limit},
            {"bank_conflict_cycles", limits.conflict_cycles},
            {"live_vector_registers", limits.live_vectors},
            {"live_predicate_registers", limits.live_predicates},
            {"spills", limits.spills},
            {"lines", lines}};
}

// The user's own function, or else the one of a library that the user called.
std::string name_of_function(const model::Frames& frames) {
    if (frames.empty()) return "";
    const auto own = std::ranges::find_if_not(
        frames, [](const model::Frame& frame) { return is_library_file(frame.file, installation()); });
    return own == frames.begin() || own == frames.end() ? frames.front().function : std::prev(own)->function;
}

// One instruction stands for all functions at its place, such as a template's. They share its part by their cycles.
std::vector<Cycles> critical_cycles_of_functions(const std::vector<model::VectorFunctionResult>& functions,
                                                 const model::Profile& profile) {
    struct Left {
        Cycles critical = 0, cycles = 0;
    };
    std::map<std::string, Left> places;
    const auto left_at = [&](const model::Frames& frames) -> Left& {
        std::string key;
        for (const model::Frame& frame : frames) key += fmt::format("{}:{}\n", frame.file, frame.line);
        return places[key];
    };
    for (const model::InstructionProfile& instruction : profile.instructions)
        left_at(instruction.function).critical += sum_of(instruction.critical_cycles);
    for (const model::VectorFunctionResult& function : functions) left_at(function.frames).cycles += function.cycles;

    std::vector<Cycles> shares;
    for (const model::VectorFunctionResult& function : functions) {
        Left& left = left_at(function.frames);
        const double share =
            static_cast<double>(function.cycles) / static_cast<double>(std::max<Cycles>(1, left.cycles));
        left.critical -= shares.emplace_back(std::llround(share * static_cast<double>(left.critical)));
        left.cycles -= function.cycles;
    }
    return shares;
}

void add_stalls(const model::LaunchReport& result, Json& cores) {
    for (const model::PipeProfile& profile : result.profile->pipes) {
        const auto core = std::ranges::find(result.cores, profile.id.core, &model::CoreResult::id);
        const auto pipe = std::ranges::find(core->pipes, profile.id.pipe, &model::PipeResult::pipe);
        if (pipe == core->pipes.end()) continue;
        model::Totals totals;
        for (const auto& [instruction, own] : profile.instructions) totals += own;
        std::map<std::string, Cycles> stalls;
        for (const auto& [cause, cycles] : profile.stalls) stalls.emplace(model::name_of(cause), cycles);
        cores[core - result.cores.begin()]["pipes"][pipe - core->pipes.begin()].update(
            {{"bytes", totals.bytes}, {"stalls", stalls}});
    }
}

}  // namespace

Json source_of(const model::Frames& frames) {
    if (frames.empty()) return {{"file", ""}, {"line", 0}, {"function", ""}};
    const model::Frame& frame = own_frame(frames);
    return {{"file", frame.file}, {"line", frame.line}, {"function", frame.function}};
}

Json json_of(const model::Frames& frames) {
    Json list = Json::array();
    for (const model::Frame& frame : frames) {
        list.push_back({{"file", frame.file},
                        {"line", frame.line},
                        {"function", frame.function},
                        {"library", is_library_file(frame.file, installation())}});
    }
    return list;
}

void add_profile(const model::LaunchReport& result, Json& launch) {
    const model::Profile& profile = *result.profile;
    add_stalls(result, launch["cores"]);
    const std::vector<Cycles> critical = critical_cycles_of_functions(result.vector_functions, profile);
    for (size_t index = 0; index < result.vector_functions.size(); ++index) {
        const model::VectorFunctionResult& function = result.vector_functions[index];
        Json& entry = launch["vector_functions"][index];
        entry.update(source_of(function.frames));
        entry["name"] = name_of_function(function.frames);
        entry["critical_cycles"] = critical[index];
        entry["instructions_per_cycle"] = static_cast<double>(function.instructions - function.dropped_instructions) /
                                          static_cast<double>(std::max<Cycles>(1, function.cycles));
        if (profile.vector_limits.contains(index)) entry["longest_call"] = json_of(profile.vector_limits.at(index));
    }
    launch["simt_functions"] = Json::array();
    for (const model::ThreadFunctionProfile& function : profile.thread_functions)
        launch["simt_functions"].push_back(json_of(function));

    Json instructions = Json::array(), ub = Json::array(), left_out = profile.left_out;
    for (const model::InstructionProfile& instruction : profile.instructions) {
        Json row = with(
            source_of(instruction.frames),
            {{"name", instruction.name}, {"pipe", model::name_of(instruction.pipe)}, {"detail", instruction.detail}});
        if (!instruction.function.empty()) row["vector_function"] = name_of_function(instruction.function);
        instructions.push_back(
            with(with(row, json_of(instruction.totals)),
                 {{"critical_cycles", sum_of(instruction.critical_cycles)}, {"frames", json_of(instruction.frames)}}));
    }
    for (const model::UbRange& range : std::span(profile.ub).first(std::min(profile.ub.size(), kMostUbRanges))) {
        ub.push_back({{"address", range.address}, {"bytes", range.bytes}, {"instruction", range.instruction}});
    }
    if (profile.ub.size() > kMostUbRanges)
        left_out.push_back(fmt::format("The map of UB has its first {} ranges.", kMostUbRanges));

    launch["profile"] = {{"bound", profile.is_partial ? Json() : bound_of(profile, result.cycles)},
                         {"advice", json_of(profile.advice, result.cycles)},
                         {"critical_path", critical_path_of(profile, instructions)},
                         {"lines", lines_of(profile, instructions)},
                         {"instructions", instructions},
                         {"roofline", profile.is_partial ? Json() : json_of(profile.roofline)},
                         {"ub", ub},
                         {"left_out", left_out}};
}

}  // namespace davsim::host
