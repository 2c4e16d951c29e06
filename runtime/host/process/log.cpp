#include "runtime/host/process/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/basic_file_sink.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <algorithm>

#include "runtime/host/choices/log_levels.h"
#include "runtime/host/process/process.h"

namespace davsim::host {
namespace {

spdlog::level::level_enum level_of(LogLevel level) {
    switch (level) {
        case LogLevel::Info: return spdlog::level::info;
        case LogLevel::Debug: return spdlog::level::debug;
        case LogLevel::Trace: return spdlog::level::trace;
        case LogLevel::Off: break;
    }
    return spdlog::level::off;
}

std::string file_and_line(const model::Frames& frames) {
    if (frames.empty()) return "the end of the block";
    const model::Frame& frame = own_frame(frames);
    return fmt::format("{}:{}", frame.file, frame.line);
}

spdlog::sink_ptr make_sink() {
    const char* file = std::getenv(kLogFileVariable);
    if (file != nullptr && *file != '\0') return std::make_shared<spdlog::sinks::basic_file_sink_mt>(file);
    return std::make_shared<spdlog::sinks::stderr_sink_mt>();
}

}  // namespace

void Log::stream_info(std::string_view text) const {
    if (is_on()) stream->info(text);
}

void Log::stream_debug(std::string_view text) const {
    if (is_on()) stream->debug(text);
}

Log load_log() try {
    const LogLevels levels = log_levels_from_environment();
    if (std::ranges::all_of(kLogModules, [&](LogModule module) { return levels[module] == LogLevel::Off; })) return {};

    const spdlog::sink_ptr sink = make_sink();
    sink->set_pattern("[%n] %v");
    const auto logger = [&](LogModule module) {
        auto made = std::make_shared<spdlog::logger>(std::string(name_of(module)), sink);
        made->set_level(level_of(levels[module]));
        // Lines stay whole when processes share the file, and the last one before a crash is there.
        made->flush_on(spdlog::level::trace);
        return made;
    };
    using enum LogModule;
    return {logger(Stream), {logger(Dispatcher), logger(Flags), logger(Pipe), logger(Scalar), file_and_line}};
} catch (const std::exception& error) {
    refuse_to_go_on(error.what());
}

}  // namespace davsim::host
