// Operators use several names for this header.
#pragma once

#include "register/op_def_registry.h"
