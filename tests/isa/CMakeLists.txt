davsim_test(isa_tests
    SOURCES
        arithmetic_test.cpp
        copy_test.cpp
        formats_test.cpp
        function.cpp
        load_store_test.cpp
        movement_test.cpp
        reductions_test.cpp
        reference.cpp
        vector_program_test.cpp
    LIBRARIES davsim_isa)
# Optimising the assertions would take longer than running them.
target_compile_options(isa_tests PRIVATE -O0)
set_source_files_properties(function.cpp reference.cpp PROPERTIES COMPILE_OPTIONS -O1)
