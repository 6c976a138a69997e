# shellcheck shell=bash
# Configuring, compiling and testing a build folder.

# configure FOLDER [OPTION...]. A folder that is configured already keeps its generator.
configure() {
    local folder=$1 options=(-DCMAKE_UNITY_BUILD=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON --log-level=WARNING)
    shift
    [[ -f $folder/CMakeCache.txt ]] || ! has ninja || options+=(-G Ninja)
    ! has ccache || options+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache)
    [[ -z ${CI:-} ]] || options+=(-DEDHS_WERROR=ON)
    cmake -S . -B "$folder" "${options[@]}" "$@" >&2
}

# compile FOLDER [TARGET...]. ccache goes by relative paths, so that pip's copies of the source hit it too.
compile() { CCACHE_BASEDIR=$PWD cmake --build "$1" -j "$jobs" --target "${2:-all}" "${@:3}" >&2; }

# run_tests FOLDER [CTEST OPTION...]. ctest shows only the output of failures, so skips are fetched from its log.
run_tests() {
    ctest --test-dir "$1" -j "$jobs" --output-on-failure --no-tests=error "${@:2}"
    grep '^SKIPPED' "$1/Testing/Temporary/LastTest.log" | sort -u || true
}

configure_tests() {
    need "${build_packages[@]}" "${test_packages[@]}" "${python_packages[@]}"
    [[ $1 != build ]] || need_qrencode_archive
    configure "$@" -DEDHS_BUILD_TESTS=ON
}

configure_clang() {
    need "${clang_packages[@]}"
    configure_tests "$@" -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_C_COMPILER=clang
}

configure_asan() {
    configure_clang build/asan -DEDHS_FUZZ=ON -DEDHS_CHECKED=ON -DEDHS_INSTALL=OFF -DCMAKE_CXX_FLAGS_RELEASE=-O1
}
