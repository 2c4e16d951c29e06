davsim_test(vector_timing_tests
    SOURCES analysis_test.cpp compiler_test.cpp dispatch_test.cpp execution_test.cpp fusion_test.cpp memory_test.cpp
        published_test.cpp rehearsal_test.cpp repetition_test.cpp rewriting_test.cpp table_test.cpp
    LIBRARIES davsim_vector_timing davsim_test_support)
target_compile_definitions(vector_timing_tests PRIVATE DAVSIM_CONFIGS="${PROJECT_SOURCE_DIR}/configs")
