# shellcheck shell=bash
# The commands for the accelerator.

rtl_packages=(g++ make verilator python3 python3-venv python3-pytest libsodium-dev libgmp-dev)

# configurations NAME...
configurations() {
    local name
    for name; do [[ $name =~ ^(small|medium|fast)$ ]] || { say "name small, medium or fast" && exit 2; }; done
}

dev_board-sim() {
    if [[ ${1:-} =~ ^(-h|--help)$ ]]; then set -- medium --help; fi
    configurations "${1:-}"
    need "${rtl_packages[@]}"
    make -s -C rtl -j "$jobs" "board-sim-$1" >&2
    exec "rtl/build/board-$1/board-sim" "${@:2}"
}

dev_stages() {
    need python3
    PYTHONPATH=rtl python3 -B -m gen.stages "$@"
}

dev_synth() {
    configurations "$@"
    need "${rtl_packages[@]}"
    make -C rtl -j "$jobs" --output-sync synth ${1:+"CONFIGS=$*"}
}

dev_prove() {
    need "${rtl_packages[@]}" z3
    make -C rtl -j "$jobs" --output-sync prove
}

dev_bitstream() {
    if [[ $# -eq 0 || $1 == *=* ]]; then set -- small "$@"; fi
    configurations "$1"
    need "${rtl_packages[@]}"
    make -C rtl bitstream "CONFIG=$1" "${@:2}"
}
