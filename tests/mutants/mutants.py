#!/usr/bin/env python3
"""Usage: mutants.py [NAME...]. Plants each fault in a copy of the source, and requires a test to catch it."""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
COPY = ROOT / "build/mutants"
TIERS = [COPY / "src" / tier for tier in ("core/math", "core", "lib", "front")]


class Mutant(NamedTuple):
    name: str
    file: str
    old: str
    new: str
    test: str  # The ctest test that must fail.


MUTANTS = [
    Mutant("dropped-carry", "field/adx.hpp", '"jnc 1f; add $38, %[r0]; 1:"', '""', "field"),
    Mutant("unreduced-result", "field/radix.hpp", "Limb{} + 19;", "Limb{} + 18;", "field"),
    Mutant("non-square-accepted", "curve/decode.hpp", "= found[lane] != 0;", "= true;", "curve"),
    Mutant(
        "zeros-are-small", "curve/ed25519_ops.cpp", "if (p.element(kZ).is_zero()) return false;", "", "curve"
    ),
    Mutant("s-may-equal-order", "verify/claim.cpp", "claim.s < kOrder", "kOrder >= claim.s", "verify"),
    Mutant("missed-torsion", "verify/policy.cpp", " || y == kP25519 - kOrderEightY", "", "verify"),
    Mutant("negative-zero", "verify/policy.cpp", " && (y == encoding || !x_is_zero(y))", "", "verify"),
    Mutant("even-tau", "verify/single.cpp", ": halve_odd_vartime;", ": halve_vartime;", "verify"),
    Mutant(
        "constant-weights",
        "verify/batch_equation.cpp",
        "draw_for(claims_, random);",
        "random.assign(random.size(), 7);",
        "verify",
    ),
    Mutant("weights-without-s", "verify/batch_equation.cpp", "claim->s.store", "claim->h.store", "verify"),
    Mutant("weights-without-h", "verify/batch_equation.cpp", "claim->h.store", "claim->s.store", "verify"),
    Mutant("hash-of-a-prefix", "verify/key_hash.hpp", "i < N; ++i) sum", "i < 2; ++i) sum", "verify"),
    Mutant("squatters-stay", "verify/key_cache.cpp", "if (!has_room) waiting_.push_back(key);", "", "verify"),
    Mutant("ed448-small-key", "verify/ed448.cpp", "point.y.is_zero() || ", "", "ed448"),
    Mutant("short-weights", "verify/batch_equation.cpp", "UInt<2>::load", "UInt<1>::load", "verify"),
    Mutant("heea-repeats", "verify/batch_claims.cpp", "k > 0 && h(", "false && h(", "verify"),
    Mutant(
        "cofactorless-sum", "verify/batch_claims.cpp", "if (!is_cofactored(policy))", "if (false)", "verify"
    ),
    Mutant("torsion-is-ordinary", "verify/policy.cpp", "word != kOrderEightY.w[1]", "true", "verify"),
    Mutant("any-lone-culprit", "verify/batch_search.cpp", "has_small_order(others)", "true", "verify"),
    Mutant("rest-unchecked", "verify/batch_search.cpp", "rest && has_small_order(*rest)", "rest", "verify"),
    Mutant("always-sums", "verify/batch_plan.cpp", "if (cost < best.cost_each * claims)", "", "verify"),
    Mutant("proposal-modulo-order", "scalar/halve.cpp", " && low_bits % 8 == 0", "", "scalar"),
    Mutant("zero-proposal", "scalar/halve.cpp", "!tau.is_zero()", "true", "scalar"),
    Mutant(
        "prepared-any-r", "verify/prepared_key.cpp", "encodings[i] == open[i]->claim->r", "true", "verify"
    ),
    Mutant(
        "neighbours-key",
        "verify/key_groups.hpp",
        "key_at(groups[slots[at]].first) != key_at(i)",
        "key_at(i) != key_at(i)",
        "verify",
    ),
    Mutant(
        "unconfirmed-hit",
        "truncate/ed25519_batch.cpp",
        "equation_holds(policy_, differences[i])",
        "true",
        "truncate",
    ),
    Mutant(
        "unconfirmed-walk",
        "truncate/ed25519_search.cpp",
        "!equation_holds(",
        "false && !equation_holds(",
        "truncate",
    ),
    Mutant("walks-decide", "truncate/ed25519_search.cpp", "if (!s) {", "if (!s && !walks) {", "truncate"),
    Mutant("ends-of-one-sign", "truncate/ed25519_walks.cpp", "amount + end}", "amount - end}", "truncate"),
    Mutant(
        "one-class-walked", "truncate/ed25519_walks.cpp", "<< 38) + unit;", "<< 38) + 2 * unit;", "truncate"
    ),
    Mutant(
        "unbounded-walks",
        "truncate/ed25519_walks.cpp",
        "kLargestShare = 1.0 / 3",
        "kLargestShare = 3",
        "truncate",
    ),
    Mutant("forgotten-jump", "curve/herd.hpp", " || jump == walker->jump_before", "", "truncate"),
    Mutant(
        "unsettled-key",
        "truncate/among_keys.cpp",
        "unsettled.push_back(key);",
        "unsettled.clear();",
        "truncate",
    ),
    Mutant(
        "unsettled-reading",
        "payload/unpack.cpp",
        "unsettled.push_back(*reading);",
        "unsettled.clear();",
        "truncate",
    ),
    Mutant("signed-top-digit", "curve/comb.hpp", "(2 & ~where_less", "(0 & ~where_less", "curve"),
    Mutant(
        "any-short-run", "verify/batch_search.cpp", "if (has_small_order(sum)) {", "if (true) {", "verify"
    ),
    Mutant("one-weight-a-run", "verify/batch_equation.cpp", "= weights_[place];", "= weights_[0];", "verify"),
    Mutant("odd-sizes-rounded-up", "curve/window_sums.hpp", "+ 1]), true);", "+ 1]), false);", "curve"),
    Mutant("lost-lane-total", "curve/lane_totals.hpp", "while (depth > 0)", "while (depth > 1)", "curve"),
    Mutant("unsigned-t", "curve/parallel_group.hpp", "kCBBD, kDBBC>", "kCBBD, kCBBD>", "curve"),
    Mutant("fma-small-bias", "field/fma.hpp", "kBias = 1 + 19 * 4 + 1;", "kBias = 19 * 2;", "field"),
    Mutant("fma-low-binade", "field/fma.hpp", "kLow = 0x3p51;", "kLow = 0x2p51;", "field"),
    Mutant("fma-high-binade", "field/fma.hpp", "kHigh = 0x1p103,", "kHigh = 0x3p102,", "field"),
    Mutant("unshielded", "backend/dispatch.hpp", "const FloatScope scope;", "", "verify"),
    Mutant("flags-left", "base/float_scope.hpp", "read() != callers_", "!is_default(callers_)", "verify"),
    Mutant("ed448-half-weight", "field/ifma448.hpp", "(k < 4 ? 0 : 1)", "(k < 5 ? 0 : 1)", "ed448"),
    Mutant("short-squaring", "field/ifma52.hpp", "k = 1; k < 7;", "k = 1; k < 6;", "field"),
    Mutant(
        "comment-unchecked",
        "trust/check_queue.cpp",
        "attachment_fault == nullptr",
        "verifiers > 0",
        "cli/peers",
    ),
    Mutant(
        "any-namespace",
        "trust/sshsig.cpp",
        " name_space_ = f",
        " wanted_namespace_ = name_space_ = f",
        "cli/peers",
    ),
    Mutant(
        "late-expiry",
        "trust/keyring.cpp",
        "at > *valid_before",
        "at - std::chrono::seconds(1) > *valid_before",
        "trust",
    ),
    Mutant(
        "any-key-by-default",
        "list/verify_list.cpp",
        "if (rules.any_key) return",
        "if (!has_keys) return",
        "list",
    ),
    Mutant("token-late-expiry", "list/claims.cpp", "at >= *expiry", "at > *expiry", "list"),
    Mutant("token-objection-lost", "list/trials.cpp", "if (trial.objection.empty())", "if (true)", "list"),
    Mutant(
        "token-any-kid", "list/token_reader.cpp", 'claim{.kid = header_text("kid")}', "claim{}", "cli/tokens"
    ),
    Mutant(
        "token-member-twice",
        "list/jws.cpp",
        "refuse_repeats(out.members, true",
        "refuse_repeats(out.members, false",
        "cli/tokens",
    ),
    Mutant(
        "own-key-not-revoked",
        "list/block_verifier.cpp",
        "rules_.keys->is_revoked(*key)",
        "false",
        "cli/lists",
    ),
    Mutant(
        "stray-quotes-join-rows", "stream/csv.cpp", "whole_rows >= 2", "whole_rows >= 3", "cli/tables_to_sign"
    ),
    Mutant("shifted-row-signed", "stream/csv.cpp", "column >= width", "column > width", "cli/tables_to_sign"),
    Mutant(
        "shards-overlap",
        "stream/shard.cpp",
        "row.offset >= begin_",
        "row.offset + 400 >= begin_",
        "cli/list_streams",
    ),
    Mutant(
        "prefix-anywhere",
        "ticket/rules.cpp",
        "text_of(message).starts_with(prefix)",
        "text_of(message).find(prefix) != std::string::npos",
        "cli/gate_rules",
    ),
    Mutant(
        "any-key-in-any-order", "payload/unpack.cpp", "(has_large_order(keys_[key]) ?", "(true ?", "payload"
    ),
    Mutant(
        "forgery-has-a-message",
        "payload/unpack.cpp",
        "if (verdict == Verdict::valid) {",
        "if (verdict != Verdict::key_small_order) {",
        "payload",
    ),
    Mutant(
        "digits-overflow",
        "format/decimal.cpp",
        "if (used > size) return std::nullopt;",
        "if (used > size) return Bytes(size);",
        "payload",
    ),
    Mutant("base45-overflow", "payload/encoding.cpp", "0xffffU : 0xffU", "0x1ffffU : 0xffU", "payload"),
    Mutant("unsorted-refunds", "ticket/rules.cpp", "sort_as_set(cancelled);", "", "cli/gate_rules"),
    Mutant("empty-context-scopes", "ticket/judge.cpp", " && !rules.context->empty()", "", "cli/gate_rules"),
    Mutant("stale-rules", "ticket/gate.cpp", "!judge || judge->terms() != terms", "!judge", "cli/gate_rules"),
    Mutant("duplicate-admitted", "ticket/seen.cpp", "answer.status = ScanStatus::duplicate;", "", "cli/gate"),
    Mutant(
        "nothing-taken-back",
        "ticket/gate.cpp",
        "if (state_->seen) state_->seen->take_back",
        "if (false) state_->seen->take_back",
        "cli/gate",
    ),
    Mutant(
        "log-beside-database",
        "ticket/database.cpp",
        '.get(), "PRAGMA journal_mode = DELETE"',
        '.get(), "PRAGMA journal_mode = WAL"',
        "cli/gate",
    ),
    Mutant(
        "id-fits-any-payload", "ticket/seen.cpp", "first.text(0) != scan.digest", "false", "cli/gate_server"
    ),
    Mutant(
        "merged-again",
        "ticket/admissions.cpp",
        "if (knows_admission(",
        "if (false && knows_admission(",
        "cli/admissions",
    ),
    Mutant("late-undo", "ticket/admissions.cpp", "first_seen <= ?2", "1", "cli/admissions"),
    Mutant("any-token", "gate/api.cpp", "!request.was_known || !knows(request)", "false", "cli/gate_server"),
    Mutant(
        "database-replaced",
        "system/destination.cpp",
        "if (regular || !exists) refuse",
        "if (false) refuse",
        "system",
    ),
    Mutant("log-overwritten", "system/log_file.cpp", " | O_APPEND", "", "system"),
    Mutant("log-left-torn", "system/log_file.cpp", "if (size == 0 ||", "if (true ||", "system"),
    Mutant("partial-replaces-whole", "system/output_file.cpp", "st_size == 0", "st_size >= 0", "system"),
    Mutant(
        "foreign-signature-replaced",
        "trust/signer.cpp",
        "claim.id == id_of(*key)",
        "true",
        "cli/signature_files",
    ),
    Mutant(
        "second-signature-untried",
        "trust/beside.cpp",
        "telling(best) == Telling::valid",
        "true",
        "cli/signature_files",
    ),
    Mutant("raw-escapes-shown", "cli/outputs.cpp", "printable(line)", "line", "cli/signature_files"),
    Mutant("unsigned-list-read", "trust/checksums.cpp", "if (!signature.valid())", "if (false)", "trust"),
    Mutant(
        "digest-unchecked", "trust/listed_files.cpp", "entry.digest != file.digest", "false", "cli/folders"
    ),
    Mutant(
        "nothing-verified-passes",
        "trust/listed_files.cpp",
        "!std::ranges::all_of(findings, is_missing)",
        "true",
        "cli/folders",
    ),
    Mutant(
        "planted-file-passes",
        "trust/folder.cpp",
        "result.files.push_back(unlisted_file(entry.path));",
        "",
        "cli/folders",
    ),
    Mutant("link-leads-outside", "system/folder_tree.cpp", ' || *inside.begin() == ".."', "", "cli/folders"),
    Mutant(
        "odd-name-unescaped", "trust/checksum_list.cpp", "escaped = escaped || special;", "", "cli/folders"
    ),
    Mutant(
        "plain-p256-lost", "truncate/untruncate.cpp", "!request.options.prepared_only", "false", "truncate"
    ),
    Mutant("revoked-vouches", "trust/rule.cpp", "if (key.revoked) return kRevokedReason;", "", "trust"),
    Mutant("any-kid", "trust/rule.cpp", "entry.kid == *claim.kid", "true", "trust"),
    Mutant("any-application", "trust/rule.cpp", "entry.application == claim.application", "true", "trust"),
    Mutant("any-protocol", "trust/rule.cpp", " && takes(key, protocol, named)", "", "trust"),
    Mutant(
        "earlier-entries-stay",
        "trust/keyring.cpp",
        "? first_new : 0",
        "? first_new : keys_.size() - 1",
        "trust",
    ),
    Mutant(
        "revoked-in-one-form",
        "trust/keyring.cpp",
        " || bytes.size() == 33",
        " || bytes.size() >= 33",
        "trust",
    ),
    Mutant(
        "refused-is-recovered",
        "trust/untruncate.cpp",
        "permit.valid() ?",
        "true ?",
        "trust",
    ),
    Mutant("refused-is-unpacked", "trust/unpack.cpp", "permit.valid() ?", "true ?", "trust"),
    Mutant(
        "comment-may-go",
        "trust/reader.cpp",
        "key->says_minisign && ",
        "key->says_minisign && false && ",
        "trust",
    ),
    Mutant("jwk-any-alg", "format/jwk_set.cpp", 'has("alg") &&', "false &&", "format"),
    Mutant("jwk-late-expiry", "format/jwk_set.cpp", "*expiry - std::chrono::seconds(1)", "*expiry", "format"),
    Mutant("jwk-damage-unseen", "format/jwk_set.cpp", "!is_other_algorithm(error)", "false", "format"),
    Mutant("krl-without-sha256", "format/krl.cpp", "!sha256.empty()", "false", "format"),
    Mutant("krl-any-section", "format/krl.cpp", "fields.require(false,", "fields.require(true,", "format"),
    Mutant("p256-special-lane", "curve/p256_equations.hpp", "= z[lane].is_zero();", "= false;", "verify"),
    Mutant("p256-equal-points", "curve/p256_group.hpp", "&& p.x.is_zero()", "&& false", "verify"),
    Mutant("p256-opposite-points", "curve/p256_group.hpp", " && p.x.is_zero()", "", "verify"),
    Mutant("p256-equal-sums", "curve/p256_group.hpp", "&& sum.x.is_zero()", "&& false", "curve"),
    Mutant("p256-one-x", "curve/p256_equations.hpp", "r < kLeastUnambiguousR &&", "false &&", "verify"),
    Mutant("p256-x-past-p", "curve/p256_equations.hpp", "r < kLeastUnambiguousR &&", "", "verify"),
    Mutant("p256-off-curve", "curve/p256_group.hpp", "return squared<", "return true || squared<", "verify"),
    Mutant("p256-unreduced-x", "curve/p256_group.hpp", "integers.x >= kPrime || ", "", "verify"),
    Mutant("p256-unreduced-y", "curve/p256_group.hpp", " || integers.y >= kPrime", "", "verify"),
    Mutant("p256-hybrid-key", "verify/p256_keys.cpp", "key[0] != 4", "key[0] < 4", "verify"),
    Mutant("p256-unchecked-r", "verify/p256.cpp", "!is_in_range(r) || ", "", "verify"),
    Mutant("p256-unchecked-s", "verify/p256.cpp", " || !is_in_range(s)", "", "verify"),
    Mutant("p256-scalar-carry", "scalar/p256_scalar.cpp", "sum.w[4], top}", "sum.w[4], top & 0}", "curve"),
    Mutant("p256-negative-fold", "field/p256_lanes.hpp", " - 2048)", ")", "curve"),
    Mutant("p256-unreduced-key", "field/p256_lanes.hpp", "if (R::any(", "if (false && R::any(", "truncate"),
    Mutant(
        "p256-unconfirmed",
        "truncate/p256_search.cpp",
        "if (!kernels.add(",
        "if (false && !kernels.add(",
        "truncate",
    ),
]


def run(*command: str | Path) -> bool:
    with (COPY / "log").open("a") as log:
        return subprocess.run(command, cwd=COPY, stdout=log, stderr=log, check=False).returncode == 0


def passes(test: str) -> bool:
    targets = ["edhs_cli", "edhs_gate_server"] if test.startswith("cli/") else [f"test_{test}"]
    if not run("cmake", "--build", "build", "--target", *targets):
        sys.exit(f"the copy does not build; see {COPY / 'log'}")
    return run("ctest", "--test-dir", "build", "--no-tests=error", "-R", f"^{test}$")


def is_caught(mutant: Mutant) -> bool:
    path = next(tier / mutant.file for tier in TIERS if (tier / mutant.file).exists())
    source = path.read_text()
    if mutant.old not in source:
        sys.exit(f"{mutant.name}: {mutant.file} no longer holds the text to change")
    path.write_text(source.replace(mutant.old, mutant.new, 1))
    caught = not passes(mutant.test)
    path.write_text(source)
    print(f"{mutant.name}: {'caught by' if caught else 'MISSED by'} {mutant.test}", flush=True)
    return caught


def main() -> int:
    chosen = [mutant for mutant in MUTANTS if mutant.name in sys.argv[1:] or len(sys.argv) == 1]
    shutil.rmtree(COPY, ignore_errors=True)
    shutil.copytree(ROOT, COPY, ignore=shutil.ignore_patterns("build", ".*"))
    # Away from ../shared, so the suite must catch each fault without the public vectors.
    run("cmake", "-S.", "-Bbuild", "-GNinja", "-DEDHS_BUILD_TESTS=ON", "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache")
    for test in sorted({mutant.test for mutant in chosen}):
        if not passes(test):
            sys.exit(f"{test} fails with no fault planted; see {COPY / 'log'}")
    caught = sum(map(is_caught, chosen))
    print(f"{caught} of {len(chosen)} faults were caught")
    return 0 if chosen and caught == len(chosen) else 1


if __name__ == "__main__":
    sys.exit(main())
