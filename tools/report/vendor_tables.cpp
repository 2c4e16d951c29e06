#include "tools/report/vendor_tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "tools/report/csv.h"
#include "tools/report/table.h"

namespace davsim::report {
namespace {

constexpr const char* kAbsent = "NA";
constexpr double kVendorGigabyte = 1 << 30;  // what the vendor's profiler means by GB

struct Unit {
    bool on_cube;
    const char* name;
    const char* pipe;
    bool moves_data;
};

constexpr std::array<Unit, 10> kUnits = {{{true, "cube", "M", false},
                                          {true, "scalar", "S", false},
                                          {true, "mte1", "MTE1", true},
                                          {true, "mte2", "MTE2", true},
                                          {true, "mte3", "MTE3", true},
                                          {true, "fixpipe", "FIX", true},
                                          {false, "vec", "V", false},
                                          {false, "scalar", "S", false},
                                          {false, "mte2", "MTE2", true},
                                          {false, "mte3", "MTE3", true}}};

std::string decimal(double value) { return fmt::format("{:.6f}", value); }

bool is_cube(const Json& core) { return core.at("type") == "cube"; }

// The vendor's name for a kernel's type.
struct OpType {
    std::string name = kAbsent;
    uint64_t vectors_per_block = 0;  // of a mixed kernel
};

OpType type_of(const Json& launch) {
    uint64_t cube = 0, vector = 0;
    for (const Json& core : launch.at("cores")) (is_cube(core) ? cube : vector) += core.at("blocks").get<uint64_t>();
    if (cube > 0 && vector > 0) return {"mix", vector / cube};
    return {cube > 0 ? "cube" : "vector"};
}

struct PipeUse {
    double cycles = 0, bytes = 0;
};

PipeUse use_of(const Json& core, const std::string& name) {
    for (const Json& pipe : core.at("pipes")) {
        if (pipe.at("name") == name) return {pipe.at("busy_cycles"), pipe.value("bytes", 0.0)};
    }
    return {};
}

// Each with its column's name.
std::vector<std::pair<std::string, std::string>> cells_of(const Json& core, bool is_mixed, double clock_mhz) {
    const char sub_block = is_mixed ? core.at("name").get<std::string>().back() : '0';
    std::vector<std::pair<std::string, std::string>> cells = {
        {"block_id", std::to_string(core.at("first_block").get<uint64_t>())},
        {"sub_block_id", fmt::format("{}{}", is_cube(core) ? "cube" : "vector", sub_block)}};
    const uint64_t cycles = core.at("cycles");
    for (const bool on_cube : {true, false}) {
        const auto add = [&](const std::string& column, const std::string& value) {
            cells.emplace_back((on_cube ? "aic_" : "aiv_") + column, on_cube == is_cube(core) ? value : kAbsent);
        };
        add("time(us)", decimal(static_cast<double>(cycles) / clock_mhz));
        add("total_cycles", std::to_string(cycles));
        for (const Unit& unit : kUnits) {
            if (unit.on_cube != on_cube) continue;
            const std::string name = unit.name;
            const PipeUse use = use_of(core, unit.pipe);
            const double time_us = use.cycles / clock_mhz;
            add(name + "_time(us)", decimal(time_us));
            add(name + "_ratio", decimal(use.cycles / static_cast<double>(std::max<uint64_t>(1, cycles))));
            if (unit.moves_data)
                add(name + "_active_bw(GB/s)",
                    time_us > 0 ? decimal(use.bytes / (time_us * 1e-6) / kVendorGigabyte) : kAbsent);
        }
        add("icache_miss_rate", kAbsent);
    }
    return cells;
}

using RowsByCycles = std::multimap<uint64_t, Row, std::greater<>>;

std::string csv_of(const Row& header, const RowsByCycles& rows) {
    std::string text = csv_row(header);
    for (const auto& [cycles, row] : rows) text += csv_row(row);
    return text;
}

}  // namespace

std::string op_basic_info(const RunRecord& record) {
    std::map<std::string, OpType> types;
    for (const DetailedLaunch& detailed : record.detailed)
        types.emplace(detailed.launch.at("kernel").get<std::string>(), type_of(detailed.launch));
    const std::string clock = fmt::format("{}", clock_mhz_of(record));
    // The vendor's rows end with a comma.
    std::string text = csv_row({"Op Name", "Op Type", "Task Duration(us)", "Block Dim", "Mix Block Dim", "Device Id",
                                "Pid", "Current Freq", "Rated Freq", ""});
    for (const Json& launch : record.report.at("launches")) {
        const std::string kernel = launch.at("kernel");
        const uint64_t blocks = launch.at("blocks");
        const OpType& type = types[kernel];
        text += csv_row({kernel, type.name, launch.at("completed") == true ? decimal(launch.at("time_us")) : kAbsent,
                         std::to_string(blocks),
                         type.vectors_per_block > 0 ? std::to_string(blocks * type.vectors_per_block) : kAbsent, "0",
                         kAbsent, clock, clock, ""});
    }
    return text;
}

std::string pipe_utilization(const Json& launch, double clock_mhz) {
    const bool is_mixed = type_of(launch).vectors_per_block > 0;
    std::string text;
    for (const Json& core : launch.at("cores")) {
        Row header, row;
        for (const auto& [column, value] : cells_of(core, is_mixed, clock_mhz)) {
            header.push_back(column);
            row.push_back(value);
        }
        if (text.empty()) text = csv_row(header);
        text += csv_row(row);
    }
    return text;
}

std::string instr_exe(const Timeline& timeline, const std::string& core) {
    RowsByCycles rows;
    for (const Timeline::Track& track : timeline.tracks) {
        if (track.core != core) continue;
        for (const Timeline::Total& total : track.totals) {
            const Timeline::Instruction& instruction = timeline.instructions[total.instruction];
            // With no address, only the line tells two copies apart.
            rows.emplace(total.cycles, Row{instruction.name, kAbsent, track.name, std::to_string(total.count),
                                           std::to_string(total.cycles), decimal(timeline.microseconds(total.cycles)),
                                           instruction.detail.empty() ? instruction.code : instruction.detail});
        }
    }
    return csv_of({"instr", "addr", "pipe", "call_count", "cycles", "running_time(us)", "detail"}, rows);
}

std::string code_exe(const Timeline& timeline, const std::string& core) {
    struct Line {
        uint64_t count = 0, cycles = 0;
    };
    std::map<std::string, Line> lines;
    for (const Timeline::Track& track : timeline.tracks) {
        if (track.core != core) continue;
        for (const Timeline::Total& total : track.totals) {
            const Timeline::Instruction& instruction = timeline.instructions[total.instruction];
            if (instruction.code.empty()) continue;
            Line& line = lines[instruction.code];
            line.cycles += total.cycles;
            if (instruction.name != "SCALAR") line.count += total.count;  // as in report.json's lines
        }
    }
    RowsByCycles rows;
    for (const auto& [code, line] : lines) {
        rows.emplace(line.cycles, Row{code, std::to_string(line.count), std::to_string(line.cycles),
                                      decimal(timeline.microseconds(line.cycles))});
    }
    return csv_of({"code", "call_count", "cycles", "running_time(us)"}, rows);
}

}  // namespace davsim::report
