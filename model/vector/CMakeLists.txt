add_library(davsim_vector_timing STATIC
    analysis/analysis.cpp
    analysis/improvements.cpp
    compiler/compiled_function.cpp
    compiler/expanding.cpp
    compiler/fusing.cpp
    compiler/simplifying.cpp
    compiler/spilling.cpp
    compiler/unrolling.cpp
    core/banks.cpp
    core/dataflow.cpp
    core/decoded.cpp
    core/execution_units.cpp
    core/known_schedules.cpp
    core/memory_ports.cpp
    core/period_finder.cpp
    core/schedule.cpp
    recording/fused_functions.cpp
    recording/recorder.cpp
    recording/rehearsal.cpp
    recording/vector_functions.cpp
    rewriting/loop_form.cpp
    rewriting/rewriting.cpp
    rewriting/shared_loop.cpp)
target_link_libraries(davsim_vector_timing PUBLIC davsim_model_base)
