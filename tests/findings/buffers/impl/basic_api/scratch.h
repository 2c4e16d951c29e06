// Stands for a call of the vendor's library that works in reserved UB. Its folder is what makes it a library's.
#pragma once

namespace library {

__aicore__ inline void clear(__ubuf__ float* scratch) { *scratch = 0; }

}  // namespace library
