davsim_test(vector_trace_tests SOURCES random_programs_test.cpp traced.cpp vector_trace_test.cpp LIBRARIES davsim_tracing)
# Optimising the assertions would take longer than running them.
set_source_files_properties(vector_trace_test.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(random_programs_test.cpp traced.cpp PROPERTIES COMPILE_OPTIONS -O1)
