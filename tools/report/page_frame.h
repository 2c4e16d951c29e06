// The page without its data. page/embed.cmake defines these from the files beside it.
#pragma once

namespace davsim::report {

extern const char* const kPageBeforeData;
extern const char* const kPageAfterData;

}  // namespace davsim::report
