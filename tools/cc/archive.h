// The static library of bisheng's -lib.
#pragma once

#include <clang/Driver/Job.h>

namespace davsim::cc {

// In place of running `link`, puts its objects into an archive under the name of its output.
void write_archive(const clang::driver::Command& link);

}  // namespace davsim::cc
