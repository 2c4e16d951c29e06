# Makes ascend/, the folder that `davsim env` gives as ASCEND_HOME_PATH. It has the toolkit's names for davsim's parts,
# as relative links, so the same tree serves the build and an installation that is moved.
set(DAVSIM_ASCEND_HOME ${PROJECT_BINARY_DIR}/ascend)
file(REMOVE_RECURSE ${DAVSIM_ASCEND_HOME})

# `name` is under ascend/, and `original` under the top of the tree.
function(davsim_ascend_link name original)
    set(link ${DAVSIM_ASCEND_HOME}/${name})
    cmake_path(GET link PARENT_PATH folder)
    file(MAKE_DIRECTORY ${folder})
    file(RELATIVE_PATH target ${folder} ${PROJECT_BINARY_DIR}/${original})
    file(CREATE_LINK ${target} ${link} SYMBOLIC)
endfunction()

block()
    file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_LIST_DIR}/ascend ${CMAKE_CURRENT_LIST_DIR}/ascend/*)
    foreach(file IN LISTS files)
        configure_file(${CMAKE_CURRENT_LIST_DIR}/ascend/${file} ${DAVSIM_ASCEND_HOME}/${file} COPYONLY)
    endforeach()

    davsim_ascend_link(bin/bisheng libexec/davsim-cc)
    davsim_ascend_link(bin/ccec libexec/davsim-cc)
    davsim_ascend_link(bin/setenv.bash ascend/set_env.sh)
    davsim_ascend_link(include include)
    davsim_ascend_link(pkg_inc include)

    # The runtime stands in for all of these. What is linked with one of them asks the loader for the runtime's own name.
    foreach(library acl_rt ascend_dump ascend_hal ascendalog ascendc_runtime ascendcl c_sec error_manager ge_common_base
            graph_base mmpa nnopbase npu_drv_camodel platform profapi register runtime runtime_camodel unified_dlog)
        davsim_ascend_link(lib64/lib${library}.so lib/libdavsim.so.1)
    endforeach()
    davsim_ascend_link(lib64/libdavsim.so.1 lib/libdavsim.so.1)
    davsim_ascend_link(lib64/libdavsim_tiling.so.1 lib/libdavsim_tiling.so.1)
    # A linker script, since the toolkit's tiling library also has the platform queries, which are in the runtime.
    file(WRITE ${DAVSIM_ASCEND_HOME}/lib64/libtiling_api.so "INPUT(AS_NEEDED(libdavsim_tiling.so.1) libdavsim.so.1)\n")

    foreach(soc Ascend950PR_9599 Ascend950PR_9589 Ascend950PR_9579 Ascend910_9599 dav_3510)
        davsim_ascend_link(tools/simulator/${soc}/lib ascend/lib64)
    endforeach()
    foreach(parent compiler tools ${CMAKE_SYSTEM_PROCESSOR}-linux)
        davsim_ascend_link(${parent}/ccec_compiler/bin ascend/bin)
    endforeach()
    foreach(folder bin include lib64 pkg_inc)
        davsim_ascend_link(${CMAKE_SYSTEM_PROCESSOR}-linux/${folder} ascend/${folder})
    endforeach()
endblock()
