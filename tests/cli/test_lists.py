"""edhs batch-verify: its verdicts, and the fields and keys of records."""

import base64
import gzip
import itertools
import json
import os
import random
import re
from pathlib import Path

import pytest
from list_records import answers, jsonl, record, signed, statuses, table, without

MIB = 1 << 20
POLICIES = ["default", "rfc8032", "zip215", "libsodium", "openssl"]
TEXTS = ["plain", "", " padded ", 'a "quote", a; and a\ttab', "two\nlines", "crlf\r\n\r\nkept", "é€😀", '"']


def base58(raw):
    number, digits = int.from_bytes(raw, "big"), ""
    while number:
        number, digit = divmod(number, 58)
        digits = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"[digit] + digits
    return "1" * (len(raw) - len(raw.lstrip(b"\0"))) + digits


def test_each_record_is_answered_in_order(sh):
    records = [record(id="a"), "", record(id=7, message="forged"), "{", record()]
    Path("list").write_text(jsonl(records))
    result = sh("edhs batch-verify --any-key --json < list", 2)
    assert result.out.splitlines()[0] == '{"line":1,"id":"a","status":"valid"}'
    assert [without(each, "reason") for each in answers(result)[1:]] == [
        {"line": 3, "id": 7, "status": "invalid"},
        {"line": 4, "status": "malformed"},
        {"line": 5, "status": "valid"},
    ]
    assert "4 records: 2 valid, 1 invalid, 1 malformed" in result.err
    assert sh("head -n 3 list | edhs batch-verify --any-key", 1).out == (
        "line 3 (id 7): invalid: the signature does not match the message and key\n"
    )
    assert sh("head -n 1 list | edhs batch-verify --any-key -").out == ""


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize("name", ["policies.jsonl", "cancelling.jsonl"])
def test_verdicts_on_edge_cases(sh, vectors, name, policy):
    path, records = vectors(name)
    expected = ["valid" if policy in each["valid_under"] else "invalid" for each in records]
    for method in ["auto", "classic", "heea", "single"]:
        result = sh(f"edhs batch-verify --any-key {path} --json --policy {policy} --method {method}", 1)
        assert statuses(answers(result)) == expected


def test_the_schemes_and_variants_of_rfc_8032(sh, vectors):
    path, records = vectors("rfc8032.jsonl")
    assert statuses(answers(sh(f"edhs batch-verify --any-key {path} --json"))) == ["valid"] * len(records)


def test_a_long_list_names_its_culprits_on_any_number_of_threads(sh, check):
    good = [record(f"m{i}", i) for i in range(100)]
    culprits = [1, 2048, 2049, 10240, 10241, 11000]
    records = [good[i % 100] | ({"message": "x"} if i in culprits else {}) for i in range(1, 11001)]
    results = check(records, "--threads 1", 1)
    assert [each["line"] for each in results] == list(range(1, 11001))
    assert [each["line"] for each in results if each["status"] != "valid"] == culprits
    assert answers(sh("cat list | edhs batch-verify --any-key --json --threads 9", 1)) == results


@pytest.mark.parametrize("one_in", [20, 100, 700])
def test_scattered_culprits_among_distinct_keys_are_named(check, one_in):
    culprits = sorted(random.Random(one_in).sample(range(1, 3001), 3000 // one_in))
    records = [record("m", i) | ({"message": "x"} if i in culprits else {}) for i in range(1, 3001)]
    assert [
        each["line"] for each in check(records, "--threads 1", 1) if each["status"] != "valid"
    ] == culprits


def test_the_spellings_of_fields(check):
    message = b"\xfb\xff\x00"
    fields = signed(message)
    key, signature = bytes.fromhex(fields["public_key"]), bytes.fromhex(fields["signature"])
    spki = base64.b64encode(bytes.fromhex("302a300506032b6570032100") + key).decode()
    plain = fields | {"message_hex": "fbff00"}
    records = [
        fields | {"message_hex": "0xFBFF00"},
        fields | {"message_base64": "+/8A"},
        fields | {"message_base64": "-_8A"},
        plain | {"public_key": base64.b64encode(key).decode()},
        plain | {"public_key": f"-----BEGIN PUBLIC KEY-----\n{spki}\n-----END PUBLIC KEY-----\n"},
        plain | {"signature": base64.urlsafe_b64encode(signature).decode().rstrip("=")},
        plain | {"signature": f" {signature.hex().upper()} "},
        plain | {"message": None, "bits": 0, "scheme": "Ed25519", "extra": {"message": [1e9, "x"]}},
        *(record(text) for text in TEXTS),
        *(json.dumps(record(text), ensure_ascii=False) for text in TEXTS),
    ]
    assert statuses(check(records)) == ["valid"] * len(records)


def test_malformed_records_are_named_and_the_rest_go_on(check):
    good = json.dumps(record())
    faults = [
        ("garbage", "neither a JSON object"),
        (good[:-1], "ends too soon"),
        (good + good, "text after the object"),
        (f"[{good}]", "array"),
        (good[:-1] + ', "mess\\u0061ge": "hello"}', "'message' is repeated"),
        (good[:-1] + ', "x": ' + "[" * 64 + "]" * 64 + "}", "deeper than the limit of 64"),
        (good[:-1] + ', "x": ' + "[" * 100000, "deeper than the limit of 64"),
        (good[:-1] + ', "x": 0' * 16384 + "}", "more fields"),
        (record(message="\ud800"), "surrogate"),
        (record(message_hex="68656c6c6f"), "two messages"),
        (without(record(), "message"), "no message"),
        (without(record(), "signature"), "no signature"),
        (without(record(), "public_key"), "-p"),
        (record(message=5), "'message' is not a string"),
        (signed(b"") | {"message_hex": "abc"}, "'message_hex' is not hex"),
        (signed(b"") | {"message_base64": "a*"}, "'message_base64' is not base64"),
        (record(public_key="ab" * 31), "public_key"),
        (record(public_key="*" * 32), "public_key"),
        (record(signature="ab" * 65), "65"),
        (record(signature="*" * 64), "signature"),
        (record(signature="ab" * 62), "--max-bits"),
        (record(bits=-8), "'bits'"),
        (record(scheme="rsa"), "unknown scheme"),
        (record(scheme="ed448"), "public_key"),
        (record(variant="pure", context_hex="00"), "no context"),
        (record(context_hex="00" * 256), "255"),
        (signed(b"") | {"file": "list"}, "--root"),
    ]
    results = check([line for fault, _ in faults for line in (fault, good)], status=2)
    assert statuses(results) == ["malformed", "valid"] * len(faults)
    for result, (_, reason) in zip(results[::2], faults, strict=True):
        assert reason in result["reason"]
    check([good[:-1] + ', "x": ' + "[" * 63 + "]" * 63 + "}"])


def test_ids_stay_text(sh, check):
    hostile = 'x\n\x1b[2J"\u202e'
    assert check([record(id=hostile, message="")], status=1)[0]["id"] == hostile
    assert sh("edhs batch-verify --any-key list", 1).out.startswith(
        'line 1 (id x\\n\\x1b[2J"\\u202e): invalid'
    )


@pytest.mark.parametrize("flags", ["--fold", "--max-memory 1", "--fold --max-bits 8 --scheme p256"])
def test_search_flags_that_cannot_apply_are_refused(check, flags):
    assert check([record()], flags, 2) == []


def test_a_strangers_list_passes_only_with_any_key(sh, check):
    Path("pub").write_text(record()["public_key"])
    assert statuses(check([record(), record(signer=1)], "--any-key -r pub", 1)) == ["invalid", "valid"]
    for flags in ["", "-r pub", "-p pub --any-key"]:
        result = sh(f"edhs batch-verify list --json {flags}", 2)
        assert result.out == "" and "--any-key" in result.err
    for form in [record(), without(record(), "public_key")]:
        assert "revoked" in check([form], "-p pub -r pub", 1)[0]["reason"]


def test_flags_pin_their_fields(sh, check):
    Path("pub").write_text(record()["public_key"])
    records = [record(), without(record(), "public_key"), record(signer=1)]
    assert statuses(check(records, "-p pub", 1)) == ["valid", "valid", "invalid"]
    assert statuses(check([record()], "--scheme p256", 1)) == ["invalid"]

    sh("edhs keygen -o alice")
    signature = sh("printf hello | edhs sign -k alice.key --context shop").out.strip()
    bound = {"public_key": Path("alice.pub").read_text(), "signature": signature, "message": "hello"}
    records = [bound, bound | {"context_hex": b"shop".hex()}, record(), record(variant="pure")]
    for flags, expected in [
        ("", "invalid valid valid valid"),
        ("--context shop", "valid valid invalid invalid"),
        ("--context bank", "invalid invalid invalid invalid"),
        ("--variant pure", "invalid invalid valid valid"),
    ]:
        assert statuses(check(records, flags, 1)) == expected.split()
    assert "no context" in sh("edhs batch-verify --any-key list --variant pure --context shop", 2).err


def test_a_key_of_another_protocol_takes_no_bare_signature(sh, check):
    Path("pub").write_text(record()["public_key"])
    ssh = sh("edhs key convert pub --key-type public --format openssh | tee ssh.pub").out
    assert statuses(check([record(public_key=ssh)], status=2)) == ["malformed"]
    check([record()], "-p ssh.pub", 2)
    check([record()], "-p ssh.pub --sig-format hex")


def status_of(sh, command):
    return int(sh(f"{command} > /dev/null && echo 0 || echo $?").out)


def test_a_list_and_verify_agree_on_any_encoding(sh, check):
    def spellings(raw):
        text = base64.b64encode(raw).decode()
        return [raw.hex(), "0x" + raw.hex()[:-1] + "g", text, text.rstrip("="), base58(raw)]

    # The second key's base58 is also the base64 of 32 other bytes.
    twofold = next(
        each
        for each in (record(signer=n) for n in itertools.count())
        if re.fullmatch(".{42}[AEMQUYcgkosw48]", base58(bytes.fromhex(each["public_key"])))
    )
    Path("m").write_text("hello")
    seen = set()
    for good, flags in itertools.product(
        [record(), twofold], ["", "--key-format base58", "--key-format base64", "--sig-format base58"]
    ):
        keys, signatures = (spellings(bytes.fromhex(good[name])) for name in ("public_key", "signature"))
        pairs = [(key, signatures[0]) for key in keys] + [(keys[0], each) for each in signatures]
        expected = [status_of(sh, f"edhs verify -P {key} -S {each} m {flags}") for key, each in pairs]
        results = check([good | {"public_key": key, "signature": each} for key, each in pairs], flags, 2)
        assert [["valid", "invalid", "malformed"].index(each) for each in statuses(results)] == expected
        seen |= set(expected)
    assert seen == {0, 1, 2}
    (answer,) = check([twofold | {"public_key": base58(bytes.fromhex(twofold["public_key"]))}], status=2)
    assert "--key-format" in answer["reason"]


def test_flags_mean_in_a_list_what_they_mean_to_verify(sh, check):
    sh("edhs keygen -o alice; printf hello > m")
    domains = ["", "--context pay", "--context ''", "--variant ph", "--variant ph --context pay"]
    records = [
        json.loads(sh(f"edhs batch-sign -k alice.key {each}", stdin=b"message\nhello").out)
        for each in domains
    ]
    for flags in domains[1:]:
        expected = [
            status_of(sh, f"edhs verify -p alice.pub -S {each['signature']} m {flags}") for each in records
        ]
        bare = [{"signature": each["signature"], "message": "hello"} for each in records]
        assert [
            int(each != "valid") for each in statuses(check(bare, f"-p alice.pub {flags}", 1))
        ] == expected
    assert statuses(check(records, "--context pay", 1)) == [
        "invalid",
        "valid",
        "invalid",
        "invalid",
        "invalid",
    ]


def test_a_p256_key_of_x_and_y_needs_its_scheme(sh, check):
    sh("edhs keygen -o p --scheme p256")
    made = json.loads(sh("edhs batch-sign -k p.key", stdin=b"message\nhello").out)
    short = made | {"public_key": made["public_key"][2:]}
    assert statuses(check([short, without(short, "scheme")], status=2)) == ["valid", "malformed"]
    check([without(short, "scheme")], "--scheme p256")


@pytest.mark.parametrize("bits", [0, 16, 40])
def test_any_key_of_a_keyring_may_have_signed(sh, check, bits):
    sh("for k in a b c; do edhs keygen -o $k; done; edhs keygen -o p --scheme p256")
    names = "abpbca" if bits < 40 else "abcb"
    records = [
        json.loads(sh(f"edhs batch-sign -k {name}.key --bits {bits}", stdin=b"message\nhello").out)
        for name in names
    ]
    ring = "-p a.pub -p b.pub" + (" -p p.pub" if "p" in names else "")
    for form in [records, [without(without(each, "public_key"), "scheme") for each in records]]:
        results = check(form, f"{ring} --max-bits {bits}", 1)
        assert [(each["status"], each.get("key")) for each in results] == [
            ("invalid", None) if name == "c" else ("valid", f"{name}.pub") for name in names
        ]


def test_a_keyring_names_its_signers_and_enforces_their_limits(sh, check):
    def line(signer):
        blob = b"\0\0\0\x0bssh-ed25519\0\0\0\x20" + bytes.fromhex(record(signer=signer)["public_key"])
        return f"ssh-ed25519 {base64.b64encode(blob).decode()}\n"

    Path("team").write_text(
        f'ann {line(0)}bob valid-before="20300101Z" {line(1)}cy namespaces="git" {line(2)}'
    )
    records = [record(signer=n) for n in range(3)]
    for form in [records, [without(each, "public_key") for each in records]]:
        for flags, signers in [
            ("--at 2029-01-01T00:00:00Z", ["ann", "bob", None]),
            ("--at 2031-01-01T00:00:00Z", ["ann", None, None]),
            ("--at 2029-01-01T00:00:00Z --signer bob", [None, "bob", None]),
        ]:
            results = check(form, f"-p team --sig-format hex {flags}", 1)
            assert [each.get("signer") for each in results] == signers
            assert statuses(results) == ["valid" if each else "invalid" for each in signers]


def test_fields_from_other_members(check):
    good = record()
    nested = {
        "a/b": {"k~": [0, good["public_key"]]},
        "h": {"sig": good["signature"], "n": 7},
        "body": "hello",
    }
    flags = "--field public_key=/a~1b/k~0/1 --field signature=/h/sig --field id=/h/n --field message=body"
    repeated = json.dumps(nested).replace('"n": 7', '"sig": "00"')
    records = [nested, nested | {"message": "x", "file": "y"}, nested | {"h": "sig"}, good, repeated]
    results = check(records, flags, 2)
    assert statuses(results) == ["valid", "valid", "malformed", "malformed", "malformed"]
    assert results[0]["id"] == 7
    for result, reason in zip(results[2:], ["'/h/sig'", "'body'", "'/h/sig' is repeated"], strict=True):
        assert reason in result["reason"]


def test_fields_from_other_columns(check):
    good = record()
    row = {"Signer Key": good["public_key"], "TX": good["signature"], "text": "x", "Text": "hello"}
    flags = "--field public_key=signer_key --field signature=tx --field id=TX --field message=Text"
    (answer,) = check("Export, of Monday\n" + table([row], delimiter=";"), flags)
    assert answer["id"] == good["signature"]


def test_a_template_builds_the_message(check):
    body = '{"b": [1.50, "\\u00e9"]}'
    fields = json.dumps(signed(f"{{1e3}}é\n.{body}.null.true".encode()))[1:-1]
    line = f'{{{fields}, "t": 1e3, "s": {{"x": "\\u00e9\\n"}}, "body": {body} , '
    line += '"n": null, "y": true, "message": 5}'
    results = check([line, line.replace('"t"', '"u"')], "--template '{{{t}}}{/s/x}.{body}.{n}.{y}'", 2)
    assert statuses(results) == ["valid", "malformed"]
    assert "'t'" in results[1]["reason"]
    check(table([signed(b' a,"b";') | {"One": ' a,"b"', "two": ""}]), "--template '{one};{two}'")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--field sig=x", "unknown field"),
        ("--field signature", "NAME=SOURCE"),
        ("--field id=", "empty"),
        ("--field id=a --field id=b", "two sources"),
        ("--field id=/a~2", "JSON Pointer"),
        ("--field message=a --template b", "template"),
        ("--template '{a'", "lone brace"),
        ("--template 'a}'", "lone brace"),
        ("--template '{}'", "empty"),
        ("--size 10", "--shard"),
    ],
)
def test_flags_that_make_no_sense(sh, flags, cause):
    result = sh(f"edhs batch-verify --any-key --json {flags}", 2, jsonl([record()]).encode())
    assert cause in result.err
    assert result.out == ""


def test_likely_mistakes_are_named(sh, check):
    text = table([record()])
    assert sh("edhs batch-verify --any-key", 2, gzip.compress(text.encode())).err.count("gzip") == 1
    assert "none of the known names" in sh("edhs batch-verify --any-key", 2, b"a,b,c\n1,2,3\n").err
    assert "spreadsheet" in check([signed(b"") | {"message_base64": "#NAME?"}], status=2)[0]["reason"]
    assert "second header" in check(text + "\ufeff" + text, status=2)[1]["reason"]
    assert "space after" in check(text.replace(",", ", "), status=1)[0]["reason"]


def test_schemes_and_truncations_mix(sh, check):
    sh("printf hello > m; for s in ed25519 ed448 p256; do edhs keygen -o $s --scheme $s; done")

    def made(scheme, command="", **fields):
        signature = sh(f"edhs sign -k {scheme}.key < m {command}").out.strip()
        return {"public_key": Path(f"{scheme}.pub").read_text(), "signature": signature, "file": "m"} | fields

    short = made("ed25519", "| edhs truncate --bits 16")
    records = [
        made("ed448"),
        made("p256"),
        made("p256", "--format der | base64 -w0"),
        made("p256", "| edhs truncate --bits 16 --scheme p256"),
        short,
        short | {"signature": short["signature"] + "ffff", "bits": 16},
        short | {"file": None, "message": "other"},
        made("ed25519", "| edhs truncate --bits 24"),
    ]
    assert statuses(check(records, "--root . --max-bits 16", 2)) == ["valid"] * 6 + ["invalid", "malformed"]
    check(records[:6], "--root . --max-bits 16 --policy libsodium")
    folded = [made("ed25519", "| edhs truncate --bits 24 --fold"), *records[:4], record()]
    check(folded, "--root . --max-bits 24 --fold")


def test_files_stay_under_the_root(sh, check):
    sh("""mkdir -p root/sub root2; for f in root/sub/in root2/out; do printf hello > $f; done; cd root
          ln -s sub/in link; ln -s sub dir; ln -s ../root2/out escape; ln -s ../root2 escapes; mkfifo fifo""")
    inside = ["sub/in", "./sub/../sub/in", "link", "dir/in", os.path.abspath("root/sub/in")]
    outside = ["../root2/out", "../root2/none", "escape", "escapes/out", os.path.abspath("root2/out")]
    unusable = ["fifo", "sub", ".", "none", "-", "", "sub/in\0"]
    results = check(
        [signed(b"hello") | {"file": path} for path in inside + outside + unusable], "--root root", 2
    )
    assert statuses(results) == ["valid"] * 5 + ["malformed"] * 12
    assert all("not under --root" in each["reason"] for each in results[5:10])
    assert "name a folder" in sh("edhs batch-verify --any-key list --root list", 2).err


def test_a_file_longer_than_any_line_streams(check):
    Path("big").write_bytes(bytes(17 * MIB))
    check([signed(bytes(17 * MIB)) | {"file": "big"}], "--root .")


@pytest.mark.parametrize("bits", [0, 16])
def test_a_long_file_is_read_again_for_each_key(sh, bits):
    Path("big").write_bytes(bytes(MIB))
    sh("edhs keygen -o a; for k in p q; do edhs keygen -o $k --scheme p256; done")
    made = json.loads(sh(f"edhs batch-sign -k q.key --root . --bits {bits}", stdin=b"file\nbig").out)
    command = "edhs batch-verify -p a.pub -p p.pub -p q.pub --root . --max-bits 16 --policy zip215 --json"
    (answer,) = answers(sh(command, stdin=jsonl([{"file": "big", "signature": made["signature"]}]).encode()))
    assert answer["key"] == "q.pub"
