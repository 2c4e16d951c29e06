add_library(davsim_example_support STATIC
    support/float_format.cpp support/mx_reference.cpp support/options.cpp support/raw_files.cpp support/verdict.cpp)
target_link_libraries(davsim_example_support PRIVATE Boost::program_options davsim_runtime)

foreach(name IN ITEMS group_quant grouped_matmul int8_quant mx_quant quant_matmul softmax)
    add_executable(${name})
    davsim_kernel_sources(${name} ${name}.asc)
    target_link_libraries(${name} PRIVATE davsim_example_support)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${DAVSIM_BIN_DIR})
    add_dependencies(product ${name})
endforeach()

add_executable(quant_mx quant_mx/main.cpp quant_mx/operator.cpp)
davsim_kernel_sources(quant_mx quant_mx/kernel.asc)
target_link_libraries(quant_mx PRIVATE davsim_example_support)
set_target_properties(quant_mx PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${DAVSIM_BIN_DIR})
add_dependencies(product quant_mx)

add_executable(tuning)
davsim_kernel_sources(tuning tuning/tuning.asc)
target_link_libraries(tuning PRIVATE davsim_example_support)
set_target_properties(tuning PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${DAVSIM_BIN_DIR})
add_dependencies(product tuning)
