// The files of a report that other programs read, and where each goes.
#pragma once

#include <filesystem>

#include "tools/report/run_record.h"

namespace davsim::run {

void write_profile_files(const std::filesystem::path& folder, const report::RunRecord& record, bool with_waveform);

}  // namespace davsim::run
