// The name that an installed toolkit gives to the Matmul API, which a plain checkout has elsewhere.
#pragma once

#if __has_include(<adv_api/matmul/matmul_intf.h>)
#include <adv_api/matmul/matmul_intf.h>
#else
#error "the bundled Ascend C lacks the Matmul API; use your own asc-devkit, with davsim env --ascend-c DIR"
#endif
