# CPack runs this on the staged files, to put the command on PATH.
file(MAKE_DIRECTORY ${CPACK_TEMPORARY_DIRECTORY}/usr/bin)
file(CREATE_LINK ../..${CPACK_PACKAGING_INSTALL_PREFIX}/bin/davsim ${CPACK_TEMPORARY_DIRECTORY}/usr/bin/davsim SYMBOLIC)
