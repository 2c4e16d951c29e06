include(${CMAKE_CURRENT_LIST_DIR}/davsim-functions.cmake)

set(DAVSIM_KERNEL_OPTIMISATION -O2)

# davsim_kernel_sources(TARGET SOURCE...) compiles our own kernel sources, with our flags, and links them into TARGET.
function(davsim_kernel_sources target)
    set(arg_SOURCES ${ARGN})
    set(arg_INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR})
    set(arg_DEFINITIONS "")
    set(arg_OPTIONS --npu-arch=dav-3510 -std=c++17 ${DAVSIM_KERNEL_OPTIMISATION} ${DAVSIM_WARNINGS})
    _davsim_compile_into(${target})
endfunction()
