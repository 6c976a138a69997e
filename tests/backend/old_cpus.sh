#!/usr/bin/env bash
# Usage: old_cpus.sh EDHS
# Runs the tool on emulated CPUs that lack the newer instructions.
set -euo pipefail
edhs=$(realpath "$1")
cd "$(mktemp -d)"
trap 'rm -r "$PWD"' EXIT
unset EDHS_BACKEND
echo message >file
"$edhs" vectors --count 60 >list.jsonl
expected=$("$edhs" batch-verify --any-key --json list.jsonl 2>/dev/null || true)
[[ $expected == *'"valid"'* && $expected == *'"invalid"'* ]]

while read -r cpu best beyond; do
    run() { qemu-x86_64 -cpu "$cpu" "$edhs" "$@" </dev/null 2> >(grep -v "TCG doesn't support" >&2); }
    for scheme in ed25519 ed448 p256; do
        run keygen --scheme "$scheme" -o "$cpu-$scheme" 2>/dev/null
        run sign -k "$cpu-$scheme.key" file
        run verify -q -p "$cpu-$scheme.pub" file
        [[ $scheme != ed448 ]] || continue
        run truncate file.sig --scheme "$scheme" --bits 24 >short
        run untruncate -p "$cpu-$scheme.pub" -s short file >/dev/null
    done
    [[ $(run batch-verify --any-key --json list.jsonl 2>/dev/null || true) == "$expected" ]]
    EDHS_BACKEND=$best run --version >/dev/null
    refusal=$(EDHS_BACKEND=$beyond run --version 2>&1) && exit 1
    [[ $refusal == *"set it to $best"* ]]
    echo "$cpu runs $best"
done <<'CPUS'
qemu64 portable adx
Broadwell,-avx2 adx avx2
Broadwell,-fma adx avx2
Broadwell avx2 ifma
CPUS
