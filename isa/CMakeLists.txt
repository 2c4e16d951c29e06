add_library(davsim_isa STATIC
    base/special_registers.cpp
    cube/fixpipe.cpp
    cube/fixpipe_decoder.cpp
    cube/img2col.cpp
    cube/mmad.cpp
    cube/product.cpp
    cube/quantize.cpp
    decode.cpp
    formats/convert.cpp
    formats/text.cpp
    moves/atomic.cpp
    moves/bursts.cpp
    moves/fractals.cpp
    moves/move.cpp
    moves/nd_copy.cpp
    operation/operands.cpp
    ub/sort.cpp
    ub/transpose.cpp
    vector/flows/absorption.cpp
    vector/flows/counting_flows.cpp
    vector/flows/flows.cpp
    vector/flows/memory_flows.cpp
    vector/program.cpp
    vector/semantics/arithmetic.cpp
    vector/semantics/carries.cpp
    vector/semantics/comparisons.cpp
    vector/semantics/compound.cpp
    vector/semantics/conversions.cpp
    vector/semantics/counting.cpp
    vector/semantics/indexed.cpp
    vector/semantics/loads.cpp
    vector/semantics/movement.cpp
    vector/semantics/predicate_moves.cpp
    vector/semantics/predicates.cpp
    vector/semantics/reductions.cpp
    vector/semantics/stores.cpp
    vector/semantics/streams.cpp
    vector/semantics/ub_access.cpp
    vector/semantics/wide_conversions.cpp
    vector/streamlining.cpp
    vector/table/table.cpp)
target_link_libraries(davsim_isa PUBLIC fmt::fmt hwy::hwy)
# Registers and UB are read as whichever type an instruction names.
target_compile_options(davsim_isa PRIVATE -fno-strict-aliasing)
# These targets would add compile time and no speed over their neighbours.
target_compile_definitions(davsim_isa PUBLIC "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
# Highway includes a source once for every target, so sources cannot be joined.
set_target_properties(davsim_isa PROPERTIES UNITY_BUILD OFF)

add_subdirectory(threads)
