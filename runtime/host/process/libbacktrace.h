// libbacktrace's header. It is included by its path, so compilers must be told that it is not ours.
#pragma once
#pragma GCC system_header

#include DAVSIM_BACKTRACE_HEADER
