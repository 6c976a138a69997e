#!/usr/bin/env bash
# A walk through the tool, in a folder that is removed afterwards. It needs edhs on PATH; ./dev demo sees to that.
set -euo pipefail
cd "$(mktemp -d)"
trap 'rm -r "$PWD"' EXIT

# step COMMAND [STATUS]: shows a command, runs it, and requires its exit status.
step() {
    local status=0
    echo "\$ $1"
    bash -o pipefail -c "$1" 2>&1 || status=$?
    [[ $status -eq 0 ]] || echo "(exit status $status)"
    [[ $status -eq ${2:-0} ]]
}

printf '\n# Make a key, sign a file and verify it\n'
step "echo 'Row F, seat 12' > file"
step 'edhs keygen -o alice && edhs sign -k alice.key file && edhs verify -p alice.pub file'
step "echo 'Row A, seat 1' | edhs verify -p alice.pub -s file.sig" 1

printf '\n# Drop four bytes of the signature, and find them again\n'
step 'edhs truncate file.sig --bits 32 > short && cat short'
step 'edhs untruncate -p alice.pub -s short file'

printf '\n# Issue tickets as QR codes, from a guest list\n'
printf 'Order,Seat\nA-1041,C12\nA-1042,C13\n' >guests.csv
step "edhs batch-pack -k alice.key guests.csv --field id=Order --template 'gala;{Order};{Seat}' --qr-dir tickets | tee issued"

printf '\n# Run the gate: two guests, the first one again, a forgery and a bad scan\n'
payload() { sed -n "$1"'s/.*"payload":"\([^"]*\)".*/\1/p' issued; }
edhs keygen -o forger 2>/dev/null
{
    payload 1 && payload 2 && payload 1
    printf 'gala;A-1;A1' | edhs pack -k forger.key 2>/dev/null
    echo "]Q1$(payload 2)"
} >scans
step 'edhs batch-unpack -p alice.pub --accept gala --seen gate.db --create scans' 2

printf '\n# Verify a list, in which one record is wrong\n'
key=$(edhs key convert alice.pub --format hex)
for id in 1 2 3; do
    signature=$(printf 'ticket %s' "$id" | edhs sign -k alice.key)
    echo "{\"id\":\"t$id\",\"public_key\":\"$key\",\"message\":\"ticket ${id/2/9}\",\"signature\":\"$signature\"}"
done >list.jsonl
step 'edhs batch-verify --any-key list.jsonl --json' 1

printf '\n# Time it; without --filter there are over a hundred rows\n'
step "edhs bench --filter '^verify/ed25519/(libsodium|auto|prepared)|auto/1024|ed25519/32/invalid'"
step "edhs bench --json --filter '^verify/ed25519/auto' | tail -n 15"
