add_subdirectory(vector)

add_executable(ascendc_scenes)
davsim_kernel_sources(ascendc_scenes scenes.asc)
add_executable(ascendc_printing)
davsim_kernel_sources(ascendc_printing printing.asc)

davsim_test(ascendc_tests
    SOURCES messages_test.cpp printing_test.cpp
    KERNELS cube_core_test.asc simt_test.asc vector_core_test.asc
    LIBRARIES davsim_test_support fmt::fmt)
target_compile_definitions(ascendc_tests PRIVATE
    PRINTING_PROGRAM="$<TARGET_FILE:ascendc_printing>"
    SCENES_PROGRAM="$<TARGET_FILE:ascendc_scenes>")
add_dependencies(ascendc_tests ascendc_printing ascendc_scenes davsim)

if(NOT DAVSIM_BUILD_EXAMPLES)
    return()
endif()

davsim_example_test(default quant_matmul)
davsim_example_test(ragged quant_matmul --m 301 --n 272 --k 333 --blocks 3 --to e4m3)
davsim_example_test(tiny quant_matmul --m 1 --n 16 --k 1 --to fp32 --scale tensor)
davsim_example_test(cast quant_matmul --m 40 --n 48 --k 700 --from e4m3 --to bf16 --scale none)
davsim_example_test(dequantize quant_matmul --m 70 --n 528 --k 257 --from int8 --to fp16 --blocks 1)
davsim_example_test(requantize quant_matmul --m 70 --n 64 --k 100 --from int8 --scale tensor)
# Its 1048576 blocks of 16 x 16 x 16 take as many cycles, and the whole launch less than 5% more.
davsim_example_test(keeps_m_busy quant_matmul --m 1024 --n 1024 --k 4096 --to fp16 --scale none --blocks 1)
set_tests_properties(example_quant_matmul_keeps_m_busy PROPERTIES
    PASS_REGULAR_EXPRESSION "PASS .*: 10[4-9][0-9][0-9][0-9][0-9] cycles"
    FAIL_REGULAR_EXPRESSION "error")
davsim_example_refusal(no_such_mode "--from int8 needs --to" quant_matmul --from int8 --to e4m3)
davsim_example_refusal(missing_scale "--scale none needs" quant_matmul --scale none)
davsim_example_refusal(ragged_columns "--n must be a multiple of 16" quant_matmul --n 100)

davsim_example_test(ragged grouped_matmul --rows 1,259,70 --n 141 --k 300 --blocks 2)
davsim_example_test(one_buffer grouped_matmul --rows 33 --n 128 --k 384 --blocks 1 --buffers 1)
davsim_example_test(tiny grouped_matmul --rows 1 --n 1 --k 1)
davsim_example_test(ping_pong_is_faster grouped_matmul)
set_tests_properties(example_grouped_matmul_ping_pong_is_faster PROPERTIES
    PASS_REGULAR_EXPRESSION "PASS .* ping-pong (1\\.[1-9]|[2-9]\\.)[0-9]+x as fast"
    FAIL_REGULAR_EXPRESSION "error")
davsim_example_refusal(many_groups "at most 16 groups" grouped_matmul --rows 1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1)

davsim_example_test(default route_quant)
davsim_example_test(ragged route_quant --rows 1001 --cols 96 --experts 7 --blocks 3)
davsim_example_test(idle_experts route_quant --rows 1 --cols 1024 --experts 40)
davsim_example_refusal(ragged_columns "--cols must be a multiple of 32" route_quant --cols 100)
