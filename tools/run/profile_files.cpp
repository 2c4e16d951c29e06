#include "tools/run/profile_files.h"

#include "tools/report/trace.h"
#include "tools/report/vendor_tables.h"
#include "tools/report/waveform.h"
#include "tools/run/report_folder.h"

namespace davsim::run {

namespace fs = std::filesystem;

void write_profile_files(const fs::path& folder, const report::RunRecord& record, bool with_waveform) {
    const auto write_text = [&](const fs::path& name, const std::string& text) {
        write_report_file(folder, name, [&](std::ostream& out) { out << text; });
    };
    write_text("OpBasicInfo.csv", report::op_basic_info(record));
    for (const report::DetailedLaunch& launch : record.detailed) {
        // The first is at the top, where a script that expects one launch looks.
        const fs::path own = &launch == &record.detailed.front() ? "" : "launch" + std::to_string(launch.index);
        const report::Timeline timeline = report::timeline_of(launch, report::clock_mhz_of(record));
        write_report_file(folder, own / "trace.json", [&](std::ostream& out) { report::write_trace(out, timeline); });
        if (with_waveform) {
            write_report_file(folder, own / "trace.vcd",
                              [&](std::ostream& out) { report::write_waveform(out, timeline); });
        }
        if (!timeline.completed) continue;  // the vendor's tables have no way to say that they are partial
        write_text(own / "PipeUtilization.csv", report::pipe_utilization(launch.launch, timeline.clock_mhz));
        for (const report::Json& core : launch.launch.at("cores")) {
            const std::string name = core.at("name");
            write_text(own / name / (name + "_instr_exe.csv"), report::instr_exe(timeline, name));
            write_text(own / name / (name + "_code_exe.csv"), report::code_exe(timeline, name));
        }
    }
}

}  // namespace davsim::run
