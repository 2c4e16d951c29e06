// AscendC::Simt, which kernel_operator.h includes too.
#pragma once

#include <ascendc/simt.h>
