#!/usr/bin/env bash
# Usage: layers.sh [ROOT]
# Holds the #include lines to the tables of docs/architecture.md. Without ROOT, it also plants faults in a copy.
set -euo pipefail
self=$(realpath "$0")
cd "${1:-$(dirname "$0")/..}"
status=0

# tier HEADING [SED ADDRESS]. The folders in the table under that heading.
tier() { sed -nE "/^## $1\$/,/^## /{${2:+$2d;} s/^\| \`([a-z_/]+)\` \|.*/\1/p}" docs/architecture.md; }
mapfile -t core < <(tier 'The core')
mapfile -t library < <(tier 'The library')
mapfile -t front_ends < <(tier 'Front ends')
mapfile -t thin < <(tier 'Front ends' '/Reaches further/')
layers=(include/edhs "${core[@]}" "${library[@]}" "${front_ends[@]}")

# forbid WHY FOLDER PATTERN [EXCEPTION]. PATTERN follows the #include; EXCEPTION matches FILE:LINE:TEXT.
forbid() {
    if grep -rnP "^#\s*include $3" "$2" | grep -vE "${4:-^$}"; then
        echo "$2: $1"
        status=1
    fi
}

for folder in src/*/; do
    [[ " ${layers[*]} " == *" ${folder%/} "* ]] || { echo "$folder has no place in the tables" && status=1; }
done
for i in "${!layers[@]}"; do
    below=$(IFS='|' && echo "${layers[*]:i+1}")
    forbid "a folder includes only those above it" "${layers[i]}" "\"(${below//src\//})/"
done

libraries='sodium|openssl/|gmp|png|qrencode|sqlite|xxhash|nlohmann/|CLI/'
system='thread>|future>|filesystem>|fstream>|fcntl|dlfcn|pthread|sys/(?!random)'
for folder in "${core[@]}"; do
    forbid "the core uses no linked library, file or thread" "$folder" "<($libraries|$system)" '^tables/generator/'
done
forbid "public headers need no other library's" include/edhs "<($libraries|utf8|\w+intrin)"
forbid "intrinsics belong to representations and kernels" src/curve '<\w+intrin'

for folder in src/{sign,format,protocol}; do
    forbid "code that holds secrets keeps clear of our arithmetic" "$folder" '"(scalar|field|curve|backend|verify|truncate)/'
done
forbid "signing hashes with libcrypto" src/sign '"hash/'

for folder in "${thin[@]}"; do
    forbid "a front end includes only public headers and its own" "$folder" "\"(?!(edhs|${folder#src/})/)" \
        '^src/cli/bench.cpp:.*"bench/|^src/web/tables/'
done
[[ $# -eq 0 && $status -eq 0 ]] || exit $status

copy=$(mktemp -d)
trap 'rm -r "$copy"' EXIT
mkdir -p "$copy/docs" "${layers[@]/#/$copy/}"
cp docs/architecture.md "$copy/docs"
"$self" "$copy"
while read -r folder header; do
    echo "#include $header" >"$copy/$folder/fault.cpp"
    ! "$self" "$copy" >/dev/null || { echo "$header in $folder went unnoticed" && status=1; }
    rm "$copy/$folder/fault.cpp"
done <<'FAULTS'
src/verify "system/sodium.hpp"
src/payload <gmp.h>
src/sign "field/element.hpp"
src/cli "base/uint.hpp"
FAULTS
exit $status
