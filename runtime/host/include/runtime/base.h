// Operators use both names for this header.
#pragma once

#include "runtime/rt.h"
