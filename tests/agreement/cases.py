"""The table: what each front end is given, and the one answer that all must give.

A case names files that `make_files` makes. A valid one has its details too, which are the message, the signer
and the depth, as far as the task has them.
"""

import base64
import json
import subprocess
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Case:
    task: str  # verify, untruncate, unpack or token
    keys: str
    subject: str  # The signature, payload or token.
    status: str  # valid, invalid or error
    details: dict[str, str | int] = field(default_factory=dict)
    policy: str = "default"
    context: str | None = None
    revoked: str | None = None

    def __str__(self) -> str:
        extras = (
            f"{name}={value}" for name in ("context", "revoked") if (value := vars(self)[name]) is not None
        )
        return "-".join([self.task, self.keys, self.subject, self.policy, *extras])


def ticket(message: str, signer: str, bits: int) -> dict[str, str | int]:
    return {"message": message, "signer": signer, "bits": bits}


CASES = [
    Case("verify", "ed.raw", "ed.sig", "valid"),
    Case("verify", "ed.raw", "ed.sig", "valid", context=""),
    Case("verify", "ed.raw", "ed.sig", "invalid", context="gate"),
    Case("verify", "ed.raw", "context.sig", "valid", context="gate"),
    Case("verify", "ed.raw", "context.sig", "invalid"),
    Case("verify", "other.raw", "ed.sig", "invalid"),
    Case("verify", "ed.raw", "ed.short", "error"),
    Case("verify", "identity.raw", "identity.sig", "invalid"),
    Case("verify", "identity.raw", "identity.sig", "valid", policy="zip215"),
    Case("verify", "p256.raw", "p256.sig", "valid"),
    Case("verify", "p256.raw", "p256.sig", "error", policy="zip215"),
    Case("verify", "p256.raw", "p256.sig", "error", context="gate"),
    Case("verify", "ed448.raw", "ed448.sig", "valid"),
    Case("verify", "ed448.raw", "ed448.sig", "error", policy="libsodium"),
    Case("verify", "identity448.raw", "identity448.sig", "invalid"),
    Case("untruncate", "ed.raw", "ed.short", "valid"),
    Case("untruncate", "other.raw", "ed.short", "invalid"),
    Case("untruncate", "ed.raw", "ed.deep", "error"),
    Case("untruncate", "p256.raw", "p256.short", "valid"),
    Case("untruncate", "p256.raw", "p256.short", "error", policy="zip215"),
    Case("untruncate", "ed.raw", "ed.short", "invalid", revoked="ed.pub"),
    Case("unpack", "keys.json", "saturday", "valid", ticket("sat;1", "ed", 32)),
    Case("unpack", "keys.json", "saturday.link", "valid", ticket("sat;1", "ed", 32)),
    Case("unpack", "keys.json", "saturday.base45", "valid", ticket("sat;1", "ed", 16)),
    Case("unpack", "keys.json", "saturday.p256", "valid", ticket("sat;3", "p256", 8)),
    Case("unpack", "keys.json", "sunday", "invalid"),
    Case("unpack", "keys.json", "refunded", "invalid"),
    Case("unpack", "keys.json", "forged", "invalid"),
    Case("unpack", "keys.json", "garbage", "error"),
    Case("unpack", "keys.json", "saturday", "invalid", revoked="ed.pub"),
    Case("unpack", "keys.json", "saturday", "error", revoked="garbage"),
    Case("unpack", "withdrawn.json", "saturday", "invalid"),
    Case("unpack", "expired.json", "saturday", "invalid"),
    Case("unpack", "other-alg.json", "saturday", "error"),
    Case("unpack", "context.json", "saturday", "invalid"),
    Case("unpack", "context.json", "saturday.context", "valid", ticket("sat;1", "ed", 32)),
    Case("token", "keys.json", "good.jwt", "valid", {"signer": "ed"}),
    Case("token", "keys.json", "good.jwt", "invalid", revoked="ed.pub"),
    Case("token", "keys.json", "expired.jwt", "invalid"),
    Case("token", "keys.json", "other-kid.jwt", "invalid"),
    Case("token", "keys.json", "hmac.jwt", "invalid"),
    Case("token", "keys.json", "twice.jwt", "error"),
]

SCRIPT = r"""
printf 'seat 8' > message
edhs keygen -o ed; edhs keygen -o other
edhs keygen -o p256 --scheme p256; edhs keygen -o ed448 --scheme ed448
for key in ed other p256 ed448; do
    edhs key convert $key.pub --format raw > $key.raw
    edhs sign -k $key.key --format raw < message > $key.sig
done
edhs sign -k ed.key --format raw --context gate < message > context.sig
edhs sign -k p256.key --format raw --bits 16 < message > p256.short
head -c 62 ed.sig > ed.short; head -c 56 ed.sig > ed.deep

pack() { printf %s "$1" | edhs pack "${@:2}"; }
pack 'sat;1' -k ed.key > saturday
pack 'sat;1' -k ed.key --url https://example.org/t > saturday.link
pack 'sat;1' -k ed.key --encoding base45 --bits 16 > saturday.base45
pack 'sat;1' -k ed.key --context gate > saturday.context
pack 'sat;2' -k ed.key > refunded
pack 'sat;3' -k p256.key --bits 8 > saturday.p256
pack 'sun;1' -k ed.key > sunday
pack 'sat;1' -k other.key > forged
echo '~no payload~' > garbage

echo '{"message":"sat;2"}' > refunds
edhs key convert ed.pub p256.pub --format jwks --accept 'sat;' --cancelled refunds --max-bits 32 > keys.json
edhs key convert ed.pub p256.pub --format jwks -r ed.pub --max-bits 32 > withdrawn.json
edhs key convert ed.pub --format jwks --context gate --max-bits 32 > context.json
"""


def write_token(name: str, header: str, claims: str) -> None:
    def text(part: bytes) -> bytes:
        return base64.urlsafe_b64encode(part).rstrip(b"=")

    signed = text(header.encode()) + b"." + text(claims.encode())
    signature = subprocess.check_output(["edhs", "sign", "-k", "ed.key", "--format", "raw"], input=signed)
    Path(name).write_bytes(signed + b"." + text(signature))


def make_files() -> None:
    subprocess.run(["bash", "-eo", "pipefail", "-c", SCRIPT], check=True, capture_output=True)
    for name, size in ("identity", 32), ("identity448", 57):
        Path(f"{name}.raw").write_bytes((1).to_bytes(size, "little"))
        Path(f"{name}.sig").write_bytes((1).to_bytes(2 * size, "little"))

    key = json.loads(Path("keys.json").read_text())["keys"][0]
    for name, change in ("expired", {"exp": 1_000_000_000}), ("other-alg", {"alg": "ES256"}):
        Path(f"{name}.json").write_text(json.dumps({"keys": [key | change], "max_bits": 32}))

    write_token("good.jwt", '{"alg":"EdDSA","kid":"ed"}', '{"sub":"a"}')
    write_token("expired.jwt", '{"alg":"EdDSA","kid":"ed"}', '{"exp":1000000000}')
    write_token("other-kid.jwt", '{"alg":"EdDSA","kid":"nobody"}', '{"sub":"a"}')
    write_token("hmac.jwt", '{"alg":"HS256","kid":"ed"}', '{"sub":"a"}')
    write_token("twice.jwt", '{"alg":"EdDSA","kid":"ed"}', '{"sub":"a","sub":"b"}')
