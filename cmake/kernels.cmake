set(DAVSIM_KERNEL_OPTIMISATION -O2)

# davsim_kernel_sources(TARGET SOURCE...) compiles kernel sources with `davsim cc` and links them into TARGET.
function(davsim_kernel_sources target)
    set(flags --npu-arch=dav-3510 -std=c++17 ${DAVSIM_KERNEL_OPTIMISATION} -fPIC ${DAVSIM_WARNINGS} -I${PROJECT_SOURCE_DIR})
    foreach(source IN LISTS ARGN)
        set(object ${CMAKE_CURRENT_BINARY_DIR}/${source}.o)
        add_custom_command(
            OUTPUT ${object}
            COMMAND davsim_cc ${flags} -MD -MF ${object}.d -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${object}
            DEPENDS ${source} davsim_cc
            DEPFILE ${object}.d
            COMMENT "Compiling kernel source ${source}"
            VERBATIM)
        target_sources(${target} PRIVATE ${object})
    endforeach()
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
    target_link_libraries(${target} PRIVATE davsim_runtime ${DAVSIM_BUILTINS})
endfunction()
