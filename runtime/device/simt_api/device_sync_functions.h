// A block's barrier, and fences.
#pragma once

#include "device_types.h"

DAVSIM_INTRINSIC void asc_syncthreads() { __sync_workitems(); }
DAVSIM_INTRINSIC void asc_threadfence() { __threadfence(); }
DAVSIM_INTRINSIC void asc_threadfence_block() { __threadfence_block(); }
