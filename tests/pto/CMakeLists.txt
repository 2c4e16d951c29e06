set(reference ${PROJECT_SOURCE_DIR}/examples/support)
davsim_test(pto_tests
    SOURCES bench.cpp refusals_test.cpp verdict_test.cpp
        ${reference}/float_format.cpp ${reference}/mx_reference.cpp ${reference}/verdict.cpp
    KERNELS convert_test.asc elementwise_test.asc layout_test.asc matmul_test.asc quantize_test.asc result_test.asc
        rows_test.asc
    LIBRARIES davsim_test_support)
add_dependencies(pto_tests davsim)

if(NOT DAVSIM_BUILD_EXAMPLES)
    return()
endif()

# An example checks its own results, so its exit status is the test.
function(davsim_example_test name program)
    add_test(NAME example_${program}_${name} COMMAND ${program} ${ARGN})
endfunction()

davsim_example_test(default mx_quant)
davsim_example_test(fp32_ragged mx_quant --from fp32 --rows 37 --cols 1099 --blocks 2)
davsim_example_test(fp16_nv mx_quant --from fp16 --scale nv --rows 16 --cols 96 --blocks 3)
davsim_example_test(fp16_fp4_odd mx_quant --from fp16 --to e2m1 --rows 19 --cols 613 --blocks 1)
davsim_example_test(bf16_fp4_tiny mx_quant --to e2m1 --scale nv --rows 1 --cols 1)
davsim_example_test(default int8_quant)
davsim_example_test(asymmetric_ragged int8_quant --mode asymmetric --rows 37 --cols 1099 --blocks 2)
davsim_example_test(tiny int8_quant --rows 1 --cols 1)
davsim_example_test(default softmax)
davsim_example_test(ragged softmax --rows 61 --cols 77 --blocks 2)
davsim_example_test(one_buffer softmax --rows 24 --cols 1024 --blocks 1 --buffers 1)
davsim_example_test(more_blocks_than_cores softmax --rows 700 --cols 5 --blocks 100)
davsim_example_test(default quant_mx)
davsim_example_test(rank1_pieces quant_mx --shape 20480 --tile 20480 --from fp32 --mode ROUND_UP)
davsim_example_test(rank2_large_tile quant_mx --shape 70,832 --tile 50,800 --from fp16 --performance-mode 0)
davsim_example_test(rank3_ragged quant_mx --shape 3,5,192 --view 2,4,128 --tile 1,2,64 --mode ROUND_UP
    --performance-mode 0)
davsim_example_test(rank4_fp4 quant_mx --shape 3,2,7,256 --view 2,3,4,128 --tile 2,1,3,96 --from fp16 --to e2m1
    --blocks 3)
davsim_example_test(ragged_view quant_mx --shape 19,448 --view 7,256 --tile 3,160)
davsim_example_test(columns_fp32 quant_mx --axis -2 --shape 2,192,301 --view 1,128,200 --tile 1,128,137 --from fp32
    --mode ROUND_UP --blocks 3)
davsim_example_test(columns_fp4 quant_mx --axis -2 --shape 2,2,64,202 --from fp16 --to e2m1)

davsim_test(quant_mx_tests SOURCES quant_mx_test.cpp LIBRARIES davsim_test_support)
target_compile_definitions(quant_mx_tests PRIVATE QUANT_MX_COMMAND="$<TARGET_FILE:quant_mx>")
add_dependencies(quant_mx_tests quant_mx)

# The example must print `rule` and end with status 2.
function(davsim_example_refusal name rule program)
    add_test(NAME example_${program}_refuses_${name}
        COMMAND sh -c "\"$@\"; echo status $?" sh $<TARGET_FILE:${program}> ${ARGN})
    set_tests_properties(example_${program}_refuses_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${rule}.*status 2")
endfunction()

davsim_example_refusal(wide_rows "--cols must be from 1 to 1024" softmax --cols 1025)
davsim_example_refusal(negative_rows "--rows must be from 1" int8_quant --rows=-1)
davsim_example_refusal(fp32_to_fp4 "needs --from bf16 or fp16" mx_quant --from fp32 --to e2m1)
davsim_example_refusal(unknown_type "--from must be fp32, bf16 or fp16" mx_quant --from int4)
