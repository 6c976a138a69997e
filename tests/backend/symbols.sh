#!/usr/bin/env bash
# Usage: symbols.sh BUILD
# Fails if code compiled for a newer instruction set defines a function that other code might be linked to.
set -euo pipefail
checked=0 status=0
for isa in adx avx2 ifma; do
    while IFS= read -r object; do
        checked=$((checked + 1))
        shared=$(nm --demangle --defined-only "$object" | grep -E '^[0-9a-f]+ [TW] ' | grep -vF "::$isa::" |
            grep -vF __clang_call_terminate || true)
        if [[ -n $shared ]]; then
            printf '%s shares:\n%s\n' "$object" "$shared"
            status=1
        fi
    done < <(find "$1/src" "$1/bench" -path "*_$isa.dir/*" -name '*.o')
done
echo "$checked object files checked"
[[ $checked -gt 0 ]] && exit $status
