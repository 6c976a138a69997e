"""Records that libsodium signed, and the lists that hold them."""

import csv
import ctypes
import ctypes.util
import io
import json
from collections.abc import Iterable, Sequence
from typing import Any

SODIUM = ctypes.CDLL(ctypes.util.find_library("sodium"))

Record = dict[str, Any]


def signed(message: bytes, signer: int = 0) -> Record:
    """The key and the signature of a message, as the fields of a record."""
    public, secret, signature = (ctypes.create_string_buffer(size) for size in (32, 64, 64))
    SODIUM.crypto_sign_seed_keypair(public, secret, signer.to_bytes(32, "little"))
    SODIUM.crypto_sign_detached(signature, None, message, ctypes.c_ulonglong(len(message)), secret)
    return {"public_key": public.raw.hex(), "signature": signature.raw.hex()}


def record(text: str = "hello", signer: int = 0, **fields: Any) -> Record:
    return signed(text.encode(), signer) | {"message": text} | fields


def without(fields: Record, name: str) -> Record:
    return {key: value for key, value in fields.items() if key != name}


def jsonl(records: Iterable[Record | str]) -> str:
    return "".join((each if isinstance(each, str) else json.dumps(each)) + "\n" for each in records)


def table(records: Sequence[Record], **dialect: Any) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(name for each in records for name in each)), **dialect)
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()


def answers(result: Any) -> list[Record]:
    return [json.loads(line) for line in result.out.splitlines()]


def statuses(results: Iterable[Record]) -> list[str]:
    return [each["status"] for each in results]
