# The build tree is laid out like an installed one, so that programs find its parts relative to themselves:
#   bin/davsim  libexec/davsim-cc  lib/libdavsim.so  include/  share/davsim/configs/  ascend/
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(DAVSIM_BIN_DIR ${PROJECT_BINARY_DIR}/bin)

# A project that holds this one must not rename, move or hide those parts.
set(CMAKE_DEBUG_POSTFIX "")
set(CMAKE_CXX_VISIBILITY_PRESET default)
get_property(several_configs GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(several_configs)
    message(FATAL_ERROR "davsim cannot be built with ${CMAKE_GENERATOR}; use Ninja or Unix Makefiles")
endif()

# Links each file under `from` to the same place under `to`, and installs a copy there.
function(davsim_link_tree from to)
    file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/${from} ${PROJECT_SOURCE_DIR}/${from}/*)
    foreach(name IN LISTS names)
        set(link ${PROJECT_BINARY_DIR}/${to}/${name})
        cmake_path(GET link PARENT_PATH folder)
        file(MAKE_DIRECTORY ${folder})
        file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${from}/${name} ${link} SYMBOLIC)
    endforeach()
    if(DAVSIM_INSTALL)
        install(DIRECTORY ${PROJECT_SOURCE_DIR}/${from}/ DESTINATION ${to})
    endif()
endfunction()

file(REMOVE_RECURSE ${PROJECT_BINARY_DIR}/include ${PROJECT_BINARY_DIR}/share)
davsim_link_tree(isa/include include)
davsim_link_tree(runtime/device include)
davsim_link_tree(runtime/host/include include)
davsim_link_tree(configs share/davsim/configs)
davsim_link_tree(tools/run/gdb/scripts share/davsim/gdb)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/scripts/slurm-test ${PROJECT_BINARY_DIR}/share/davsim/slurm-test SYMBOLIC)
