#!/usr/bin/env bash
# Usage: resume_test.sh GENERATE_WALKS. A run that is killed and resumed, on other threads, gives the table.
set -euo pipefail
if [[ -z ${EDHS_SLOW_TESTS:-} ]]; then
    echo "SKIPPED: './dev test slow' regenerates the table of walks for 48 bits"
    exit 77
fi
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

"$1" "$folder" 48 1 2>"$folder/log" &
until grep -q ': [1-9]' "$folder/log"; do kill -0 $! && sleep 0.1 || exit; done
kill -KILL $!
wait $! || [[ -f $folder/walks_48.partial ]]

"$1" "$folder" 48 2 2>"$folder/log"
if grep -q ': 0 of' "$folder/log"; then
    echo "the second run started from nothing"
    exit 1
fi
cmp "$folder/walks_48.bin" "$(dirname "$0")/../walks_48.bin"
[[ ! -e $folder/walks_48.partial ]]
