# shellcheck shell=bash
# The commands that make packages, and that build for other systems.

dev_package() {
    need dpkg-dev "${python_packages[@]}"
    dev_build
    dev_web >/dev/null
    packaging/package build "$@"
}

# test_programs FOLDER [PYTEST OPTION...]: the command line's tests, on the edhs and edhs-gate that are there.
test_programs() {
    need "${test_packages[@]}"
    EDHS=$PWD/$1/edhs pytest-3 -q -rs -p no:cacheprovider tests/cli "${@:2}"
}

configure_aarch64() {
    if has dpkg && ! dpkg --print-foreign-architectures | grep -qx arm64; then
        say "letting apt install arm64 packages"
        as_root dpkg --add-architecture arm64
    fi
    need "${build_packages[@]}" g++-aarch64-linux-gnu qemu-user {libsodium,libssl,libgmp,libpng,libsqlite3}-dev:arm64
    local libraries=$PWD/build/aarch64/libraries
    CC=aarch64-linux-gnu-gcc packaging/libraries "$libraries" aarch64-linux-gnu qrencode libmicrohttpd
    export PKG_CONFIG_LIBDIR=$libraries/lib/pkgconfig:/usr/lib/aarch64-linux-gnu/pkgconfig
    configure_tests build/aarch64 -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DEDHS_INSTALL=ON \
        -DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64 \
        -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc
}

dev_aarch64() {
    configure_aarch64
    compile build/aarch64
    run_tests build/aarch64 -L unit
}

dev_aarch64-tarball() {
    configure_aarch64
    dev_web >/dev/null
    local tarball program folder=build/aarch64/emulated
    tarball=$(CMAKE_BUILD_PARALLEL_LEVEL=$jobs packaging/package build/aarch64 tarball)
    rm -rf $folder
    mkdir -p $folder/root
    tar -xf "$tarball" -C $folder/root --strip-components 1
    for program in edhs edhs-gate; do
        printf '#!/bin/sh\nexec qemu-aarch64 %q "$@"\n' "$PWD/$folder/root/bin/$program" >$folder/$program
        chmod +x $folder/$program
    done
    EDHS_EMULATED=1 test_programs $folder "$@"
    echo "$tarball"
}

# cross_libraries TARGET HOST: what edhs links, for one of Zig's targets. HOST is what autoconf calls it.
cross_libraries() {
    MAKEFLAGS=-j$jobs packaging/libraries "build/cross/$1" "$2" \
        zlib libpng1.6 qrencode libsodium gmp sqlite3 libmicrohttpd openssl
}

need_zig() {
    need "${build_packages[@]}" python3-venv ca-certificates autoconf automake libtool tcl "${@:2}"
    packaging/zig-compilers "$1"
}

# cross_build FOLDER TARGET SYSTEM [OPTION...]. SYSTEM is what CMake calls the target.
cross_build() {
    local prefix=$PWD/build/cross/$2 header
    for header in nlohmann xxhash.h utf8cpp; do ln -sfn "/usr/include/$header" "$prefix/include/$header"; done
    PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig configure "$1" -DCMAKE_SYSTEM_NAME="$3" -DCMAKE_SYSTEM_PROCESSOR="${2%%-*}" \
        -DCMAKE_PREFIX_PATH="$prefix" -DPKG_CONFIG_ARGN=--static -DCMAKE_CXX_COMPILER="$prefix/bin/c++" \
        -DCMAKE_AR="$prefix/bin/ar" -DCMAKE_RANLIB="$prefix/bin/ranlib" -DEDHS_INSTALL=OFF "${@:4}"
    compile "$1"
}

dev_musl() {
    local target
    target=$(uname -m)-linux-musl
    need_zig "$target" musl-tools
    # Debian's compiler for musl knows only C. It builds the libraries, since Zig would build musl anew for each
    # processor flag that their configure scripts try.
    CC=musl-gcc cross_libraries "$target" "$target"
    cross_build build/musl "$target" Linux
    test_programs build/musl "$@"
}

dev_macos() {
    local bin=$PWD/build/cross/aarch64-macos/bin
    need_zig aarch64-macos llvm
    CC=$bin/cc AR=$bin/ar RANLIB=$bin/ranlib NM=llvm-nm cross_libraries aarch64-macos aarch64-apple-darwin
    cross_build build/macos aarch64-macos Darwin
    say "built build/macos/edhs, edhs-gate and the libraries; they cannot be run here"
}

dev_portable() {
    need "${build_packages[@]}" python3-venv ca-certificates
    configure build
    .ci/portable.py build "$jobs"
}
