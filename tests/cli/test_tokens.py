"""edhs batch-verify on JWTs, which PyJWT signs and judges too."""

import base64
import json
import random
import select
import subprocess
import time
import zlib
from pathlib import Path

import jwt
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed448, ed25519, rsa
from list_records import jsonl, record, statuses, table

KEYS = {
    "ed": ed25519.Ed25519PrivateKey.generate(),
    "next": ed25519.Ed25519PrivateKey.generate(),
    "wide": ed448.Ed448PrivateKey.generate(),
    "ec": ec.generate_private_key(ec.SECP256R1()),
}
STRANGER = ed25519.Ed25519PrivateKey.generate()
ALGORITHMS = {"ed": "EdDSA", "next": "EdDSA", "wide": "EdDSA", "ec": "ES256"}
NOW = int(time.time())
AT = "--at 2031-01-01T00:00:00Z"
THEN = 1924992000


def b64(raw):
    return base64.urlsafe_b64encode(raw.encode() if isinstance(raw, str) else raw).decode().rstrip("=")


def jwk(kid, key=None):
    public = (key or KEYS[kid]).public_key()
    if isinstance(public, ec.EllipticCurvePublicKey):  # PyJWT 2.6 drops leading zeros.
        point = public.public_numbers()
        x, y = (b64(each.to_bytes(32, "big")) for each in (point.x, point.y))
        return {"kty": "EC", "crv": "P-256", "x": x, "y": y, "kid": kid}
    return json.loads(jwt.algorithms.OKPAlgorithm.to_jwk(public)) | {"kid": kid}


def pem(kid):
    form = serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
    return KEYS[kid].public_key().public_bytes(*form)


def token(signer="ed", header=None, **claims):
    return jwt.encode(claims, KEYS[signer], ALGORITHMS[signer], {"kid": signer} if header is None else header)


def raw(payload="{}", header='{"alg":"EdDSA","kid":"ed"}', key=KEYS["ed"]):
    """A token with a good signature over parts that no library would write."""
    return sealed(f"{b64(header)}.{b64(payload)}", key)


def sealed(text, key=KEYS["ed"]):
    return f"{text}.{b64(key.sign(text.encode()))}"


@pytest.fixture
def judge(sh, check):
    """judge(cases, flags) holds each (token, status, part of the reason) against its answer."""
    Path("keys.json").write_text(json.dumps({"keys": [jwk(kid) for kid in KEYS]}))

    def run(cases, flags="", keys="-p keys.json"):
        worst = max(["valid", "invalid", "malformed"].index(status) for _, status, _ in cases)
        lines = [line for line, _, _ in cases]
        if any(isinstance(line, dict) for line in lines):  # A list is of tokens or of records.
            lines = [line if isinstance(line, dict) else {"token": line} for line in lines]
        results = check(lines, f"{keys} {flags}", worst)
        for number, (result, (_, status, reason)) in enumerate(zip(results, cases, strict=True), 1):
            assert (result["line"], result["status"]) == (number, status), result
            assert reason in result.get("reason", ""), result
            assert status == "valid" or not {"claims", "key"} & set(result)
        return results

    return run


def test_pyjwt_gives_the_same_verdicts(judge, check):
    chance = random.Random(1)
    tokens = []
    for number in range(1200):
        signer = chance.choice(list(KEYS))
        claims = {"sub": f"é{number}", "aud": chance.choice(["api"] * 8 + [["web", "api"], "web", ["web"]])}
        claims |= {
            "exp": NOW + chance.choice([9999] * 9 + [-9]),
            "nbf": NOW + chance.choice([-9] * 9 + [9999]),
        }
        made = token(signer, {"kid": chance.choice([signer] * 20 + [*KEYS, "gone"])}, **claims)
        if number % 5 == 0:  # Not in a part's last digit, whose spare bits PyJWT ignores.
            at = chance.choice([at for at in range(len(made) - 1) if "." not in made[at : at + 2]])
            made = made[:at] + chance.choice("ABab01-_") + made[at + 1 :]
        tokens.append(made)

    def claims_by_pyjwt(text):
        try:
            kid = jwt.get_unverified_header(text)["kid"]
            return jwt.decode(text, KEYS[kid].public_key(), [ALGORITHMS[kid]], audience="api")
        except (jwt.PyJWTError, KeyError):
            return None

    expected = [claims_by_pyjwt(each) for each in tokens]
    assert 400 < expected.count(None) < 800
    for threads in (1, 4):
        results = check(tokens, f"-p keys.json --claim aud=api --threads {threads}", 2)
        assert [each.get("claims") for each in results] == expected
        assert [each == "valid" for each in statuses(results)] == [each is not None for each in expected]


def test_the_algorithm_must_fit_the_key(judge):
    confused = jwt.encode({}, pem("ed")[30:-30], "HS256", {"kid": "ed"})
    der = KEYS["ec"].sign(
        token("ec").rpartition(".")[0].encode(), ec.ECDSA(jwt.algorithms.ECAlgorithm.SHA256())
    )
    judge(
        [
            *((token(each), "valid", "") for each in KEYS),
            (raw(header='{"alg":"Ed25519","kid":"ed"}'), "valid", ""),
            (raw(header='{"alg":"Ed448"}', key=KEYS["wide"]), "valid", ""),
            (raw(header='{"alg":"Ed448"}'), "invalid", "64 bytes"),
            (raw(header='{"alg":"Ed25519"}', key=KEYS["wide"]), "invalid", "114 bytes"),
            (raw(header='{"alg":"ES256","kid":"ed"}'), "invalid", "does not fit"),
            (raw(header='{"alg":"ES256"}'), "invalid", "signature"),
            (raw(header='{"alg":"RS256","kid":"ed"}'), "invalid", "does not fit"),
            (raw(header='{"alg":"eddsa"}'), "invalid", "never"),
            (raw(header='{"alg":"HS256","kid":"ed"}'), "invalid", "never"),
            (raw(header='{"alg":"none"}'), "invalid", "never"),
            (jwt.encode({}, None, "none"), "invalid", "never"),
            (confused, "invalid", "never"),
            (token().rpartition(".")[0] + ".", "invalid", "0 bytes"),
            (token("ec").rpartition(".")[0] + "." + b64(der), "invalid", "takes 64"),
            (token("ec").rpartition(".")[0] + "." + b64(bytes(64)), "invalid", ""),
            (raw(header='{"alg":"EdDSA","crit":["exp"],"exp":1}'), "invalid", "crit"),
            (raw(header='{"alg":"EdDSA","crit":[]}'), "invalid", "crit"),
            (raw(header='{"alg":"EdDSA","b64":false}'), "invalid", "b64"),
        ]
    )
    judge([(token(), "invalid", "context")], "--context shop")


def test_only_the_given_keys_count(sh, judge):
    own = {"jwk": jwk("x", STRANGER), "jku": "keys.json"}
    results = judge(
        [
            (token("next"), "valid", ""),
            (token("next", {}), "valid", ""),
            (token("next", {"kid": "ed"}), "invalid", "does not match"),
            (token("next", {"kid": "gone"}), "invalid", "no key has the kid 'gone'"),
            (jwt.encode({}, STRANGER, "EdDSA", own), "invalid", "none of the keys"),
            (
                {"token": jwt.encode({}, STRANGER, "EdDSA"), "public_key": json.dumps(own["jwk"])},
                "invalid",
                "",
            ),
        ]
    )
    assert [each["signer"] for each in results[:2]] == ["next", "next"]
    Path("ed.pem").write_bytes(pem("ed"))
    judge([(token("ed", {"kid": "any"}), "valid", ""), (token("next"), "invalid", "")], keys="-p ed.pem")
    judge([(token(), "invalid", "revoked"), (token("next"), "valid", "")], "-r ed.pem")
    judge([(token(), "malformed", "-p")], keys="--any-key")


def test_one_key_under_two_kids_has_the_dates_of_each(judge):
    Path("two.json").write_text(json.dumps({"keys": [jwk("old", KEYS["ed"]) | {"exp": 5}, jwk("ed")]}))
    judge(
        [(token(), "valid", ""), (token("ed", {"kid": "old"}), "invalid", "key expired")], keys="-p two.json"
    )


def test_a_trusted_rsa_key_cannot_be_checked(judge):
    key = rsa.generate_private_key(65537, 2048)
    public = json.loads(jwt.algorithms.RSAAlgorithm.to_jwk(key.public_key())) | {"kid": "rsa"}
    Path("mixed.json").write_text(json.dumps({"keys": [public, jwk("ed")]}))
    named, nameless, other = (
        jwt.encode({}, key, "RS256", each) for each in ({"kid": "rsa"}, {}, {"kid": "x"})
    )
    cases = [
        (named, "malformed", "another tool"),
        (nameless, "malformed", "another tool"),
        (other, "invalid", ""),
    ]
    judge(cases, keys="-p mixed.json")
    judge([(named, "invalid", "no key"), (nameless, "invalid", "none of the keys")])


def test_dates(judge):
    judge(
        [
            (token(exp=THEN + 1, nbf=THEN), "valid", ""),
            (token(exp=THEN + 0.5, nbf=-1e30), "valid", ""),
            (token(exp=10**30), "valid", ""),
            (token(exp=THEN), "invalid", "expired at 2031-01-01T00:00:00Z"),
            (token(exp=0), "invalid", "expired"),
            (raw('{"exp":1.9e9}'), "invalid", "expired"),
            (raw(' {"\\u0065xp":1}'), "invalid", "expired"),
            (token(nbf=THEN + 0.5), "invalid", "not valid until"),
            (token(nbf=10**30), "invalid", "not valid until"),
            (raw('{"exp":1}', key=STRANGER), "invalid", "does not match"),
            (token(exp=str(THEN + 9)), "malformed", "'exp'"),
            (token(nbf=None), "malformed", "'nbf'"),
            ({"token": token(exp=1000), "at": 999.9}, "valid", ""),
            ({"token": token(exp=1000), "at": "1970-01-01T01:16:39+01:00"}, "valid", ""),
            ({"token": token(exp=1000), "at": "1000"}, "invalid", "expired"),
            ({"token": token(exp=1000), "at": None}, "invalid", "expired"),
            ({"token": token(), "at": THEN * 1000}, "malformed", "milliseconds"),
            ({"token": token(), "at": "Monday"}, "malformed", "'at'"),
        ],
        AT,
    )
    judge([(token(exp=NOW + 9999), "valid", ""), (token(exp=NOW - 9), "invalid", "expired")])


def test_required_claims(sh, judge):
    good = {"aud": "a=b", "level": 3, "admin": True}
    judge(
        [
            (token(**good), "valid", ""),
            (token(**good | {"aud": ["x", "a=b"]}), "valid", ""),
            (token(**good | {"aud": "a=bc"}), "invalid", "'aud'"),
            (token(**good | {"aud": [["a=b"]]}), "invalid", "'aud'"),
            (token(**good | {"aud": {"x": "a=b"}}), "invalid", "'aud'"),
            (token(**good | {"admin": False}), "invalid", "'admin'"),
            (token(aud="a=b", admin=True), "invalid", "no claim 'level'"),
            (raw("plain bytes"), "invalid", "no claim"),
            (record(), "invalid", "no token"),
        ],
        "--claim aud=a=b --claim level=3 --claim admin=true",
    )
    assert "NAME=VALUE" in sh("edhs batch-verify -p keys.json list --claim aud", 2).err


def test_the_syntax_is_strict(judge):
    good, header = token(), b64('{"alg":"EdDSA"}')
    many = ",".join(f'"c{n}":0' for n in range(40))
    judge(
        [
            ("junk", "malformed", "three parts"),
            (good, "valid", ""),
            (good + "==", "malformed", "base64url"),
            (good[:-1] + chr(ord(good[-1]) + 1), "malformed", "base64url"),
            (sealed(f"{header}.e30="), "malformed", "base64url"),
            (sealed(f"{header}.+/8A"), "malformed", "base64url"),
            (sealed(f"{header}.e3 0"), "malformed", "base64url"),
            (good + ".", "malformed", "three parts"),
            (good + ".a.b", "malformed", "encrypted"),
            (f"Bearer {good}", "malformed", "Bearer"),
            (f'"{good}"', "malformed", "quotes"),
            (raw(header='{"alg":"none","alg":"EdDSA"}'), "malformed", "'alg' is repeated"),
            (raw(header='{"kid":"ed"}'), "malformed", "no 'alg'"),
            (raw(header='{"alg":"EdDSA","kid":1}'), "malformed", "'kid'"),
            (raw(header='["alg"]'), "malformed", "header"),
            (raw(good, '{"alg":"EdDSA","cty":"JWT"}'), "malformed", "holds another"),
            (raw('{"sub":"a","s\\u0075b":"b"}'), "malformed", "'sub' is repeated"),
            (raw(f'{{{many},"c7":1}}'), "malformed", "'c7' is repeated"),
            (raw('{"a":[{"b":1,"b":2}]}'), "malformed", "'b' is repeated"),
            (raw('{"exp":1,}'), "malformed", "claims"),
            (raw(b'{"exp":1,"a":"\xff"}'), "malformed", "UTF-8"),
            (raw('\ufeff{"exp":1}'), "malformed", "claims"),
            (raw('{"exp":1}'.encode("utf-16")), "malformed", "claims"),
        ]
    )


def test_claims_are_given_as_one_safe_line(sh, judge):
    payload = '{\n\t"name": "Zoë \u202e\x7f\\"",\r\n "n": 1.50, "big": 12345678901234567890123}\n'
    results = judge([(raw(each), "valid", "") for each in (payload, "{}", "plain", "", "[1]", b"{\xff")])
    assert [each.get("claims") for each in results] == [json.loads(payload), {}, None, None, None, None]
    text = sh("edhs batch-verify -p keys.json list --json").out
    assert "1.50" in text and not {"\u202e", "\x7f", "\r", "\t"} & set(text)


def test_lists_of_tokens_as_people_save_them(judge, check):
    good, bad = token(), token(exp=1)
    rows = [{"id": "a", "token": good}, {"id": "b", "token": bad}]
    for text, flags, lines in [
        (f"\r\n {good} \r\n\r\n{bad}".encode("utf-16"), "", [2, 4]),
        (f"\ufeffToken\n{good}\n{bad}\n", "", [2, 3]),
        ("Log\n" + table(rows, delimiter=";"), "", [3, 4]),
        (jsonl(rows), "", [1, 2]),
        (
            jsonl({"message": "hi", "h": {"jwt": each}} for each in (good, bad)),
            "--field token=/h/jwt",
            [1, 2],
        ),
    ]:
        results = check(text, f"-p keys.json {flags}", 1)
        assert [(each["line"], each["status"]) for each in results] == list(
            zip(lines, ["valid", "invalid"], strict=True)
        )
    (hidden,) = check(f'token,bits\n{good},"a\n{bad},b"\n', "-p keys.json", 2)
    assert "other records" in hidden["reason"]


def test_a_token_vouches_for_no_message_beside_it(judge, check):
    Path("pub").write_text(record()["public_key"])
    records = [
        record(token="USDC", at=5),
        record(message="forged", token=token()),
        {"message": "x", "token": token()},
    ]
    assert statuses(check(records, "-p pub -p keys.json", 2)) == ["valid", "invalid", "malformed"]
    assert statuses(check(table(records), "-p pub -p keys.json", 2)) == ["valid", "invalid", "malformed"]


def test_a_co_process_answers_each_token_at_once(judge):
    command = ["edhs", "batch-verify", "-p", "keys.json", "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        for signer in KEYS:
            process.stdin.write(token(signer).encode() + b"\n")
            assert select.select([process.stdout], [], [], 120)[0]
            assert json.loads(process.stdout.readline())["signer"] == signer


def test_a_line_among_tokens_is_never_a_record(check):
    Path("keys.json").write_text(json.dumps({"keys": [jwk("ed")]}))
    good, expired = (jwt.encode(claims, KEYS["ed"], "EdDSA") for claims in ({}, {"exp": 1000}))
    smuggled = json.dumps({"token": expired, "at": 1})
    assert statuses(check(f"{good}\n{smuggled}\n", "-p keys.json", 2)) == ["valid", "malformed"]


def test_dates_cannot_hide_in_claims_that_are_no_object(sh):
    Path("key").write_bytes(pem("ed"))
    for header, payload, cause in [
        ({"zip": "DEF"}, zlib.compress(b'{"exp":1}')[2:-4], "compressed"),
        ({"typ": "JWT"}, json.dumps('{"exp":1}').encode(), "no JSON object"),
    ]:
        Path("list").write_text(jwt.api_jws.encode(payload, KEYS["ed"], "EdDSA", header))
        assert cause in sh("edhs batch-verify -p key list", 2).out


@pytest.mark.parametrize("at", ["20261229", "2026", "46385.68"])
def test_a_date_is_not_taken_for_seconds(sh, at):
    Path("key").write_bytes(pem("ed"))
    Path("list").write_text(f"token,at\n{token(exp=1700000000)},{at}\n")
    assert "write a date as" in sh("edhs batch-verify -p key list --json", 2).out
