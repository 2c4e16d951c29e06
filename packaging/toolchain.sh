# Makes toolchain/, the compiler of a stand-alone davsim. It builds davsim itself too, and holds no symbolic links.
#   bin/, lib/   Clang and GNU ld, with the libraries that they run on
#   sysroot/     the headers and libraries that code is compiled and linked against. None of them is ever loaded.

triple=x86_64-conda-linux-gnu
# What `davsim cc` adds to each link.
link_support=sysroot/usr/lib64/libdavsim_support.a

copy_programs() {
    local llvm=$1 to=$2
    mkdir -p "$to/bin" "$to/lib/clang/19"
    cp "$llvm/bin/clang-19" "$to/bin/clang++"
    cp "$llvm/bin/$triple-ld.bfd" "$to/bin/ld"
    cp "$llvm"/lib/lib{LLVM.so.19.1,clang-cpp.so.19.1,gcc_s.so.1,iconv.so.2,stdc++.so.6,xml2.so.16,z.so.1,zstd.so.1} "$to/lib"
    cp --recursive --preserve=timestamps "$llvm/lib/clang/19/include" "$to/lib/clang/19"
    # The large headers of other processors.
    rm "$to"/lib/clang/19/include/{altivec.h,arm_{mve,neon,sve}.h,*hexagon*,opencl-c.h,vecintrin.h}
    echo '--sysroot=<CFGDIR>/../sysroot' >"$to/bin/clang++.cfg"
}

copy_c_library() {
    local from=$1/$triple/sysroot to=$2/sysroot
    mkdir -p "$to/lib64" "$to/usr/lib64"
    cp --recursive --preserve=timestamps --dereference "$from/usr/include" "$to/usr"
    cp "$from"/lib64/{ld-linux-x86-64.so.2,lib{c,m}.so.6,lib{mvec,rt,util}.so.1,libdl.so.2,libpthread.so.0} "$to/lib64"
    cp "$from"/usr/lib64/{{S,}crt1.o,crt{i,n}.o,libm.so,lib{c,mvec}_nonshared.a} "$to/usr/lib64"
    # As from glibc 2.34 on, libc has the functions of these four, and a program need not name them.
    echo 'GROUP(/lib64/libpthread.so.0 /lib64/libc.so.6 /usr/lib64/libc_nonshared.a
        AS_NEEDED(/lib64/libdl.so.2 /lib64/librt.so.1 /lib64/libutil.so.1 /lib64/ld-linux-x86-64.so.2))' >"$to/usr/lib64/libc.so"
    for name in dl pthread rt util; do echo '!<arch>' >"$to/usr/lib64/lib$name.a"; done
}

# The headers are GCC 12's, but a process may have loaded GCC 10's libstdc++.so.6 already, and can have only one. So
# code is linked against that one, and takes what it lacks from GCC 12's static library.
copy_cxx_library() {
    local llvm=$1 oldest=$2 to=$3/sysroot/usr
    local from=$llvm/lib/gcc/$triple/12.4.0 gcc=$to/lib/gcc/$triple/12
    mkdir -p "$gcc" "$to/include/c++"
    cp --recursive --preserve=timestamps "$from/include/c++" "$to/include/c++/12"
    cp "$from"/{crt{begin,end}{,S}.o,crtfastmath.o,libgcc.a,libgcc_eh.a} "$gcc"
    cp "$oldest"/lib/lib{gcc_s.so.1,stdc++.so.6} "$from/libstdc++.a" "$to/lib64"
    echo 'INPUT(libstdc++.so.6)' >"$to/lib64/libstdc++.so"
    echo 'GROUP(libgcc_s.so.1 -lgcc)' >"$to/lib64/libgcc_s.so"
    echo '!<arch>' >"$to/lib64/libstdc++fs.a"
}

write_link_support() {
    local llvm=$1 to=$2
    local folder=$to/sysroot/usr/lib64
    cp "$llvm/lib/clang/19/lib/linux/libclang_rt.builtins-x86_64.a" "$folder/libbuiltins.a"
    # Our crt1.o calls this, and a newer libc lacks it. CMake links with that one if a target also has plain C++.
    (cd "$folder" && ar x libc_nonshared.a elf-init.oS && ar rcs libstart.a elf-init.oS && rm elf-init.oS)
    echo 'INPUT(libbuiltins.a libstart.a -lstdc++ libstdc++.a)' >"$to/$link_support"
}

make_toolchain() {
    local llvm=$1 oldest=$2 to=$3
    copy_programs "$llvm" "$to"
    copy_c_library "$llvm" "$to"
    copy_cxx_library "$llvm" "$oldest" "$to"
    write_link_support "$llvm" "$to"
    chmod --recursive u+w "$to"
    local strip=$llvm/bin/$triple-strip
    "$strip" --strip-unneeded "$to"/bin/{clang++,ld} "$to"/lib/*.so.* "$to"/sysroot/usr/lib64/*.so.*
    "$strip" --strip-debug "$to"/sysroot/usr/{lib64/libstdc++.a,lib/gcc/*/*/*.a}
}
