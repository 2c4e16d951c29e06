add_library(davsim_isa STATIC
    counting_flows.cpp
    cube/fixpipe.cpp
    cube/fixpipe_decoder.cpp
    cube/img2col.cpp
    cube/mmad.cpp
    cube/product.cpp
    cube/quantize.cpp
    formats.cpp
    memory_flows.cpp
    moves/atomic.cpp
    moves/bursts.cpp
    moves/fractals.cpp
    moves/move.cpp
    moves/nd_copy.cpp
    operands.cpp
    operation.cpp
    special_registers.cpp
    ub/sort.cpp
    ub/transpose.cpp
    vector/arithmetic.cpp
    vector/carries.cpp
    vector/comparisons.cpp
    vector/compound.cpp
    vector/conversions.cpp
    vector/counting.cpp
    vector/indexed.cpp
    vector/loads.cpp
    vector/movement.cpp
    vector/predicate_moves.cpp
    vector/predicates.cpp
    vector/reductions.cpp
    vector/stores.cpp
    vector/streams.cpp
    vector/ub_access.cpp
    vector/wide_conversions.cpp
    vector_flows.cpp
    vector_program.cpp
    vector_table.cpp)
target_link_libraries(davsim_isa PUBLIC fmt::fmt hwy::hwy)
# Registers and UB are read as whichever type an instruction names.
target_compile_options(davsim_isa PRIVATE -fno-strict-aliasing)
# These targets would add compile time and no speed over their neighbours.
target_compile_definitions(davsim_isa PUBLIC "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
# Highway includes a source once for every target, so sources cannot be joined.
set_target_properties(davsim_isa PROPERTIES UNITY_BUILD OFF)
