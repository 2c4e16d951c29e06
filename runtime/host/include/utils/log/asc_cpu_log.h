// The log of a tiling, with the place of each line.
#pragma once

#include "base/dlog_pub.h"

#define DAVSIM_CPU_LOG(level, format, ...) \
    DlogRecord(ASCENDCKERNEL, level, "[%s:%d][%s] " format, __FILE__, __LINE__, __func__, ##__VA_ARGS__)

#define ASC_CPU_LOG_DEBUG(...) DAVSIM_CPU_LOG(DLOG_DEBUG, __VA_ARGS__)
#define ASC_CPU_LOG_INFO(...) DAVSIM_CPU_LOG(DLOG_INFO, __VA_ARGS__)
#define ASC_CPU_LOG_WARNING(...) DAVSIM_CPU_LOG(DLOG_WARN, __VA_ARGS__)
#define ASC_CPU_LOG_ERROR(...) DAVSIM_CPU_LOG(DLOG_ERROR, __VA_ARGS__)
