davsim_test(ascendc_vector_tests
    SOURCES refusals_test.cpp ${PROJECT_SOURCE_DIR}/examples/support/float_format.cpp
    KERNELS convert_test.asc elementwise_test.asc fused_test.asc reduce_test.asc reg_test.asc
    LIBRARIES davsim_test_support)
add_dependencies(ascendc_vector_tests davsim)

if(NOT DAVSIM_BUILD_EXAMPLES)
    return()
endif()

davsim_example_test(default group_quant)
davsim_example_test(e4m3_ragged group_quant --to e4m3 --group 32 --rows 37 --cols 352 --blocks 2)
davsim_example_test(one_buffer group_quant --group 64 --rows 50 --cols 320 --blocks 1 --buffers 1)
davsim_example_test(tiny group_quant --group 32 --rows 1 --cols 32)
davsim_example_refusal(split_group "--cols must be a multiple of --group" group_quant --cols 96)
