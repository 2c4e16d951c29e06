# The build tree is laid out like an installed one, so that programs find its parts relative to themselves:
#   bin/davsim  libexec/davsim-cc  lib/libdavsim.so  include/  share/davsim/configs/
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(DAVSIM_BIN_DIR ${PROJECT_BINARY_DIR}/bin)

# Links each file under `from` to the same place under `to`.
function(davsim_link_tree from to)
    file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/${from} ${PROJECT_SOURCE_DIR}/${from}/*)
    foreach(name IN LISTS names)
        set(link ${PROJECT_BINARY_DIR}/${to}/${name})
        cmake_path(GET link PARENT_PATH folder)
        file(MAKE_DIRECTORY ${folder})
        file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${from}/${name} ${link} SYMBOLIC)
    endforeach()
endfunction()

file(REMOVE_RECURSE ${PROJECT_BINARY_DIR}/include ${PROJECT_BINARY_DIR}/share)
davsim_link_tree(isa/include include)
davsim_link_tree(runtime/device include)
davsim_link_tree(runtime/host/include include)
davsim_link_tree(configs share/davsim/configs)
