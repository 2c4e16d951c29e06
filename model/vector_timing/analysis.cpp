#include "model/vector_timing/analysis.h"
namespace davsim::model {
VectorAnalysis analyse_vector_function(std::span<const isa::VectorInstruction>, std::span<const isa::Site* const>,
                                       const VectorSettings&) {
    return {};
}
}  // namespace davsim::model
