davsim_test(vector_trace_tests SOURCES random_programs_test.cpp traced.cpp vector_trace_test.cpp LIBRARIES davsim_tracing)
# Optimising the assertions would take longer than running them.
set_source_files_properties(vector_trace_test.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(random_programs_test.cpp traced.cpp PROPERTIES COMPILE_OPTIONS -O1)

# The parts of davsim_model that need no SystemC.
set(sync ${PROJECT_SOURCE_DIR}/model/observers/checks/sync)
set(shadow_sources access_table_test.cpp containers_test.cpp strips_test.cpp ${sync}/access_table.cpp ${sync}/vector_clock.cpp)
davsim_test(shadow_tests SOURCES ${shadow_sources} LIBRARIES davsim_model_base)
set_source_files_properties(${shadow_sources} PROPERTIES COMPILE_OPTIONS -O1)
