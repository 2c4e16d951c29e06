// Reports of errors. They usually repeat what was just logged, so they are shown only if no error has been.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace davsim::op {

void report_error(const char* code, const char* format, ...);
void report_error_values(const char* code, const std::vector<const char*>& names = {},
                         const std::vector<const char*>& values = {});

}  // namespace davsim::op

#define REPORT_INNER_ERR_MSG(...) ::davsim::op::report_error(__VA_ARGS__)
#define REPORT_INNER_ERROR(...) ::davsim::op::report_error(__VA_ARGS__)
#define REPORT_CALL_ERROR(...) ::davsim::op::report_error(__VA_ARGS__)
#define REPORT_PREDEFINED_ERR_MSG(...) ::davsim::op::report_error_values(__VA_ARGS__)
// It would give each code a sentence. A report shows the code and its values instead.
#define REG_FORMAT_ERROR_MSG(text, length)
