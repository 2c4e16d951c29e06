add_library(davsim_example_support STATIC
    support/float_format.cpp support/mx_reference.cpp support/options.cpp support/raw_files.cpp support/verdict.cpp)
target_link_libraries(davsim_example_support PRIVATE Boost::program_options davsim_runtime)

function(davsim_example name)
    add_executable(${name})
    davsim_kernel_sources(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE davsim_example_support)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${DAVSIM_BIN_DIR})
    add_dependencies(product ${name})
endfunction()

foreach(name IN ITEMS group_quant int8_quant mx_quant quant_matmul route_quant softmax)
    davsim_example(${name} ${name}.asc)
endforeach()
davsim_example(grouped_matmul grouped_matmul/kernel.asc grouped_matmul/main.asc)
davsim_example(quant_mx quant_mx/kernel.asc)
target_sources(quant_mx PRIVATE quant_mx/main.cpp quant_mx/operator.cpp)
davsim_example(tuning tuning/tuning.asc)

# davsim builds the operators itself. These targets only show their host code to editors and the linter.
foreach(name IN ITEMS grouped_matmul mx_quant)
    set(stem operators/${name}/op_host/${name})
    add_library(${name}_host OBJECT EXCLUDE_FROM_ALL ${stem}_def.cpp ${stem}_infershape.cpp ${stem}_tiling.cpp)
    target_compile_definitions(${name}_host PRIVATE DAVSIM_OPERATOR_HOST)
    target_link_libraries(${name}_host PRIVATE davsim_operator)
endforeach()
