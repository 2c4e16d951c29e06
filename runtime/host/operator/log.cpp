// The toolkit's log and its reports of errors, on standard error.
#include <algorithm>
#include <atomic>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "base/dlog_pub.h"
#include "base/err_msg.h"

namespace {

std::atomic<bool> has_logged_error = false;

int least_log_level() {
    const char* chosen = std::getenv("ASCEND_GLOBAL_LOG_LEVEL");
    // An error is always shown: it is all that explains a refusal.
    return chosen != nullptr && *chosen >= '0' && *chosen <= '9' ? std::min(*chosen - '0', DLOG_ERROR) : DLOG_WARN;
}

void print_log_line(const char* label, const char* format, va_list arguments) {
    char text[4096];
    std::vsnprintf(text, sizeof(text), format, arguments);
    const std::string_view line = text;
    std::fprintf(stderr, "[%s] %s%s", label, text, line.ends_with('\n') ? "" : "\n");
}

}  // namespace

int32_t CheckLogLevel(int32_t /*module*/, int32_t level) {
    static const int least = least_log_level();
    return (level == DLOG_EVENT ? DLOG_INFO : level) >= least;
}

void DlogRecord(int32_t module, int32_t level, const char* format, ...) {
    if (CheckLogLevel(module, level) == 0) return;
    if (level == DLOG_ERROR) has_logged_error = true;
    constexpr const char* kLabels[] = {"DEBUG", "INFO", "WARNING", "ERROR"};
    va_list arguments;
    va_start(arguments, format);
    print_log_line(level <= DLOG_ERROR ? kLabels[level] : "EVENT", format, arguments);
    va_end(arguments);
}

namespace davsim::op {

void report_error(const char* code, const char* format, ...) {
    if (has_logged_error) return;
    va_list arguments;
    va_start(arguments, format);
    print_log_line(code, format, arguments);
    va_end(arguments);
}

void report_error_values(const char* code, const std::vector<const char*>& names,
                         const std::vector<const char*>& values) {
    std::string text;
    for (size_t i = 0; i < std::min(names.size(), values.size()); ++i)
        text += std::string(i == 0 ? "" : "; ") + names[i] + ": " + (values[i] == nullptr ? "" : values[i]);
    report_error(code, "%s", text.c_str());
}

}  // namespace davsim::op
