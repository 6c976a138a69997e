# shellcheck shell=bash
# The commands that build and check the software for this machine.

dev_build() {
    need "${build_packages[@]}"
    need_qrencode_archive
    configure build
    compile build edhs_cli edhs_gate_server
}

dev_demo() {
    dev_build
    PATH=$PWD/build:$PATH docs/demo.sh
}

dev_web() {
    need emscripten cmake ninja-build libutfcpp-dev nlohmann-json3-dev
    need_node_modules
    src/front/web/build "$jobs"
}

dev_gate() {
    dev_build
    dev_web >/dev/null
    PATH=$PWD/build:$PATH exec src/front/gate/try build/try-gate "$@"
}

dev_test() {
    [[ ${1:-web} =~ ^(software|web|agreement|rtl|slow)$ ]] || { usage >&2 && exit 2; }
    # The page comes first, since the packages hold it.
    [[ ${1:-web} =~ ^(software|rtl)$ ]] || dev_web
    if [[ ${1:-} == slow ]]; then
        configure_tests build
        compile build
        EDHS_SLOW_TESTS=1 run_tests build -L package
        EDHS_SLOW_TESTS=1 run_tests build -R /slow
        need webkit2gtk-driver xvfb xauth
        EDHS_SLOW_TESTS=1 node --test tests/web/webkit.test.js
    fi
    if [[ ${1:-software} == software ]]; then
        configure_tests build
        compile build
        run_tests build
    fi
    if [[ ${1:-web} == web ]]; then
        dev_build
        need chromium fonts-dejavu-core
        npm test
    fi
    if [[ ${1:-agreement} == agreement ]]; then
        configure_tests build
        compile build edhs_cli ask_c
        [[ -z ${1:-} ]] || packaging/package build wheel # Otherwise the software's tests have just made it.
        rm -rf build/agreement
        local wheels=(build/dist/edhs-*.whl)
        /usr/bin/python3 -m zipfile -e "${wheels[${#wheels[@]} - 1]}" build/agreement
        PYTHONPATH=$PWD/build/agreement /usr/bin/python3 -B -m pytest -q -p no:cacheprovider tests/agreement
    fi
    if [[ ${1:-rtl} == rtl ]]; then
        dev_build
        need "${rtl_packages[@]}"
        make -C rtl -j "$jobs" --output-sync lint test EDHS="$PWD/build/edhs"
    fi
}

dev_sanitize() {
    configure_asan
    compile build/asan
    export EDHS_VECTORS=none # `test` runs the public vectors. This run shows that the suite stands without them.
    run_tests build/asan
    configure_clang build/tsan -DCMAKE_CXX_FLAGS=-fsanitize=thread -DEDHS_INSTALL=OFF -DCMAKE_CXX_FLAGS_RELEASE=-O0
    compile build/tsan test_list test_truncate test_verify
    export EDHS_BACKEND=portable
    build/tsan/test_list
    build/tsan/test_truncate '*thread*,*table that grew*'
    build/tsan/test_verify '*thread*'
}

dev_lint() {
    need clang-format clang-tidy shellcheck git "${python_packages[@]}" "${rtl_packages[@]}"
    if [[ ! -x build/venv/bin/mypy ]]; then
        /usr/bin/python3 -m venv build/venv
        build/venv/bin/pip install --quiet ruff==0.17.8 mypy==2.5.0
    fi
    files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }
    files '*.cpp' '*.hpp' '*.c' '*.h' | xargs -0 clang-format --dry-run --Werror
    git grep --untracked -lz '^#!/usr/bin/env bash' | xargs -0 shellcheck --check-sourced
    build/venv/bin/ruff check
    build/venv/bin/ruff format --check
    files '*.py' '*.pyi' ':!*/test_*.py' ':!*/conftest.py' | xargs -0 build/venv/bin/mypy --strict
    need_node_modules
    npm run lint
    make -C rtl lint tidy
    configure_clang build/tidy -DEDHS_CHECKED=ON -DEDHS_BUILD_PYTHON=ON \
        -DPython_EXECUTABLE="$(src/front/python/environment build)/bin/python"
    .ci/tidy.py build/tidy "$jobs"
}

dev_fuzz() {
    configure_asan
    compile build/asan fuzzers
    tests/fuzz/run build/asan "${1:-600}" "${@:2}"
}

dev_differential() {
    configure_tests build
    local count=${1:-10000000} seed=${2:-$RANDOM}
    compile build differential p256_differential
    build/differential "$count" "$seed"
    build/p256_differential "$((count / 10))" "$seed"
}

dev_compat() {
    need git libcli11-dev # The releases' parser.
    dev_build
    compile build edhs_c edhs_core
    tests/compat/run build "$jobs"
}

dev_mutants() {
    need "${build_packages[@]}" "${test_packages[@]}"
    tests/mutants/mutants.py "$@"
}

dev_scoreboard() {
    need python3-pip
    dev_build
    tests/peers/scoreboard.py build/edhs --chart docs/scoreboard.svg "$@"
}

dev_startup() {
    need minisign python3
    dev_build
    if [[ ${1:-} == order ]]; then
        configure build -DCMAKE_EXE_LINKER_FLAGS=-Wl,-Map=%.map
        compile build edhs_cli
        cmake/startup_order.py build/edhs build/edhs.map >build/startup.ld
        mv build/startup.ld cmake
        configure build -DCMAKE_EXE_LINKER_FLAGS=
        compile build edhs_cli
    fi
    python3 tests/peers/startup.py build/edhs
}
