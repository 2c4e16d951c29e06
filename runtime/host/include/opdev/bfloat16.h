// For builds that do not search include/aclnn, where the toolkit keeps this header.
#pragma once

#include "../aclnn/opdev/bfloat16.h"
