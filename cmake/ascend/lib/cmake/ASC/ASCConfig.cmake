# What find_package(ASC) reads. It teaches CMake the language ASC, so it must come before project() names that.
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
get_filename_component(ASCEND_CANN_PACKAGE_PATH "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

# ascendc_library(NAME SHARED|STATIC SOURCE...) compiles the sources as ASC, whatever their names.
function(ascendc_library name type)
    set_source_files_properties(${ARGN} PROPERTIES LANGUAGE ASC)
    add_library(${name} ${type} ${ARGN})
    set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_include_directories(${name} INTERFACE "${ASCEND_CANN_PACKAGE_PATH}/include")
    target_link_directories(${name} INTERFACE "${ASCEND_CANN_PACKAGE_PATH}/lib64")
    target_link_libraries(${name} INTERFACE ascendcl)
endfunction()

function(ascendc_compile_definitions name)
    target_compile_definitions(${name} ${ARGN})
endfunction()

function(ascendc_include_directories name)
    target_include_directories(${name} ${ARGN})
endfunction()

# One command compiles host and device code, so the options of both apply to both.
function(ascendc_compile_options name)
    list(REMOVE_ITEM ARGN -forward-options-to-host-compiler)
    target_compile_options(${name} ${ARGN})
endfunction()

# Here only to say why a project that makes an operator package does not build.
foreach(_asc_command package package_add code_gen library kernel_library kernel_sources kernel_options device_tiling_library)
    function(npu_op_${_asc_command})
        message(FATAL_ERROR "${CMAKE_CURRENT_FUNCTION}: davsim has no operator packages and no aclnn operators; "
            "build the kernel as ASC, and launch it with <<<>>>")
    endfunction()
endforeach()
unset(_asc_command)
