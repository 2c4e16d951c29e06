// Constants that lose bits in a conversion. Clang folds them, so only its syntax tree shows what they were.
#pragma once

#include <cstdint>
#include <vector>

namespace clang {
class CodeGenerator;
}
namespace llvm {
class Function;
}

namespace davsim::cc {

struct NarrowedConstant {
    int64_t exact;
    int64_t bits;                   // that are left
    int64_t line;                   // of the conversion
    int64_t first_line, last_line;  // of the statement that uses the result
};

// Each function that `generator` has emitted carries its own, as metadata.
void record_narrowed_constants(clang::CodeGenerator& generator);
std::vector<NarrowedConstant> recorded_narrowed_constants(const llvm::Function& function);

}  // namespace davsim::cc
