// Operators use several names for this header.
#pragma once

#include "register/op_impl_registry.h"
