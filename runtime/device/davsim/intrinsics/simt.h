// The built-ins of SIMT code. Nearly all are templates, which cost a kernel that uses none little time to compile.
#pragma once

#include <davsim/intrinsics/simt_convert.h>
#include <davsim/intrinsics/simt_halves.h>
#include <davsim/intrinsics/simt_integers.h>
#include <davsim/intrinsics/simt_math.h>
#include <davsim/intrinsics/simt_memory.h>
#include <davsim/intrinsics/simt_warp.h>
