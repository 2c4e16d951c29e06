// What `davsim run` and the runtime inside its child agree on.
#pragma once

#include <filesystem>

namespace davsim::host {

inline constexpr int kExitBadInput = 2;
inline constexpr int kExitFindings = 3;

// A bundled config's name, or an absolute path.
inline constexpr const char* kConfigVariable = "DAVSIM_CONFIG";
// KEY=VALUE overrides, one to a line.
inline constexpr const char* kOverridesVariable = "DAVSIM_SET";
// `all`, `off`, or the names of checks between commas.
inline constexpr const char* kChecksVariable = "DAVSIM_CHECKS";
// KIND:FILE[:LINE] suppressions, one to a line.
inline constexpr const char* kSuppressVariable = "DAVSIM_SUPPRESS";
// A file to which the runtime appends one JSON object per line, with any of these members:
//   "queued": the name of a kernel that has been launched, for which a "launch" is to follow
//   "started": the name of a kernel that is about to run
//   "launch": the kernel's results, as report.json has them
//   "until_failure": for a launch that failed, the same with its profile, which report.json leaves out
//   "detail": that launch's timeline, and its instructions core by core
//   "findings": a list of findings, which belong to "launch" if the line has one
//   "suppressed": likewise, each with the suppressions that match it in "suppressed_by"
//   "texts", "suppressed_texts": each finding of those two lists, as the terminal shows it
//   "traces", "trace_texts": the traces that were asked of "launch", as report.json and the terminal have them
//   "tiling": a choice of the bundled tiling library, in words
inline constexpr const char* kJournalVariable = "DAVSIM_JOURNAL";
// If it is set, launches are profiled.
inline constexpr const char* kProfileVariable = "DAVSIM_PROFILE";
// A file with the source lines to watch, as runtime/host/debug/watch_file.h describes.
inline constexpr const char* kWatchVariable = "DAVSIM_WATCH";
// If it is set, the runtime keeps what the bundled gdb script asks about.
inline constexpr const char* kDebuggerVariable = "DAVSIM_DEBUGGER";

// The top of the tree that holds `binary`, which is in its bin/ or lib/.
inline std::filesystem::path installation_of(const std::filesystem::path& binary) {
    return std::filesystem::canonical(binary).parent_path().parent_path();
}

inline std::filesystem::path bundled_configs(const std::filesystem::path& installation) {
    return installation / "share/davsim/configs";
}

}  // namespace davsim::host
