#!/usr/bin/env bash
# Fails if a folder includes one that stands after it in docs/architecture.md, or if code that holds secrets
# includes our own arithmetic.
set -euo pipefail
cd "$(dirname "$0")/.."
layers=(include/edhs tables src/{base,scalar,field,curve,backend,hash,standalone,system,verify,truncate,sign,format,protocol,list,payload,explain,table_file,qr,ticket,device,capi,python,web,bench,cli,install})
status=0

forbid() { # FOLDER NAME
    if [[ -d $1 ]] && grep -rnE --exclude=hash.hpp "^#include \"$2/" "$1"; then
        echo "$1 must not include $2/"
        status=1
    fi
}

for folder in src/*/; do
    [[ " ${layers[*]} " == *" ${folder%/} "* ]] || { echo "$folder has no place among the layers" && status=1; }
done
for i in "${!layers[@]}"; do
    for later in "${layers[@]:i+1}"; do forbid "${layers[i]}" "${later#src/}"; done
done
for arithmetic in scalar field curve backend verify truncate; do
    forbid src/sign "$arithmetic"
    forbid src/format "$arithmetic"
    forbid src/protocol "$arithmetic"
done
forbid src/sign hash
exit $status
