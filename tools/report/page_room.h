// Keeps the page's data within a number of bytes.
#pragma once

#include <string>
#include <string_view>

#include "tools/report/run_record.h"

namespace davsim::report {

// JSON that may stand inside a <script> element. Bytes that are not UTF-8 become U+FFFD.
std::string script_text(const Json& json);

// At most `bytes` of the text, and an ellipsis if there was more.
std::string clipped(std::string text, size_t bytes);

// Cuts a list to those first items that fit in `bytes`. If any go, a sentence about `what` is added to `left_out`.
void fit(Json& list, size_t bytes, std::string_view what, Json& left_out);

}  // namespace davsim::report
