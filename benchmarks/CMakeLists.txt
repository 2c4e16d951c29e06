add_executable(benchmark main.cpp measure.cpp)
davsim_kernel_sources(benchmark
    attention.asc gather.asc matmuls.asc mx_quant.asc scattered.asc streams.asc ../examples/grouped_matmul/kernel.asc)
target_link_libraries(benchmark PRIVATE davsim_example_support fmt::fmt)

add_executable(empty_systemc empty_systemc.cpp)
target_link_libraries(empty_systemc PRIVATE PkgConfig::SystemC)
