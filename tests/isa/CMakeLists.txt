davsim_test(isa_tests
    SOURCES
        arithmetic_test.cpp
        atomic_test.cpp
        bursts_test.cpp
        compound_test.cpp
        core.cpp
        fixpipe_test.cpp
        formats_test.cpp
        fractals_test.cpp
        function.cpp
        img2col_test.cpp
        indexed_test.cpp
        load_store_test.cpp
        mmad_test.cpp
        movement_test.cpp
        operands_test.cpp
        reductions_test.cpp
        reference.cpp
        reshape_test.cpp
        sort_test.cpp
        streamlining_test.cpp
        thread_math_test.cpp
        thread_scratch_test.cpp
        vector_program_test.cpp
    LIBRARIES davsim_isa_threads)
# Optimising the assertions would take longer than running them.
target_compile_options(isa_tests PRIVATE -O0)
set_source_files_properties(core.cpp function.cpp reference.cpp PROPERTIES COMPILE_OPTIONS -O1)
