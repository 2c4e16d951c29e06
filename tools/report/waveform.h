// A VCD file with three signals for each pipe: busy, waiting, and the source line. With findings it has a fourth.
#pragma once

#include <ostream>

#include "tools/report/timeline.h"

namespace davsim::report {

void write_waveform(std::ostream& out, const Timeline& timeline);

}  // namespace davsim::report
