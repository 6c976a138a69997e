import os
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any, Literal, Protocol, TypeAlias, final, overload

from typing_extensions import Buffer

_Scheme: TypeAlias = Literal["ed25519", "ed448", "p256"]
_Policy: TypeAlias = Literal["default", "rfc8032", "zip215", "libsodium", "openssl"]
_Variant: TypeAlias = Literal["pure", "ctx", "ph"]
_KeyFormat: TypeAlias = Literal[
    "pem", "der", "hex", "base64", "raw", "openssh", "minisign", "signify", "jwk", "base58", "solana"
]
_BareFormat: TypeAlias = Literal["hex", "base64", "base64url", "base58", "raw", "der"]
_FileFormat: TypeAlias = _BareFormat | Literal["minisign", "signify", "sshsig"]
_Text: TypeAlias = str | Buffer
_Key: TypeAlias = PublicKey | PreparedKey | Buffer
_Keys: TypeAlias = Keyring | _Key | Iterable[_Key]
_File: TypeAlias = _Text | os.PathLike[str]
_Message: TypeAlias = Buffer | os.PathLike[str] | _Stream

class _Stream(Protocol):
    def read(self, size: int, /) -> bytes: ...

__version__: str

def backend() -> str: ...

class InvalidSignature(Exception): ...

class Error(ValueError):
    kind: str

@final
class PublicKey:
    def __init__(self, key: _Key) -> None: ...
    @staticmethod
    def load(
        text: _File, *, format: _KeyFormat | None = None, scheme: _Scheme | None = None
    ) -> PublicKey: ...
    @property
    def scheme(self) -> _Scheme: ...
    @property
    def format(self) -> _KeyFormat: ...
    @property
    def comment(self) -> str: ...
    def bare(self) -> PublicKey: ...
    def encode(self, format: _KeyFormat = "pem") -> bytes: ...
    def __bytes__(self) -> bytes: ...

@final
class SecretKey:
    def __init__(self, seed: Buffer, scheme: _Scheme = "ed25519") -> None: ...
    @staticmethod
    def generate(scheme: _Scheme = "ed25519") -> SecretKey: ...
    @staticmethod
    def load(
        text: _File,
        *,
        passphrase: _Text | None = None,
        format: _KeyFormat | None = None,
        scheme: _Scheme | None = None,
    ) -> SecretKey: ...
    @property
    def public_key(self) -> PublicKey: ...
    @property
    def scheme(self) -> _Scheme: ...
    @property
    def format(self) -> _KeyFormat: ...
    @property
    def comment(self) -> str: ...
    def bare(self) -> SecretKey: ...
    def encode(self, format: _KeyFormat = "pem", *, passphrase: _Text | None = None) -> bytes: ...

@final
class PreparedKey:
    def __init__(self, key: _Key) -> None: ...
    def __bytes__(self) -> bytes: ...

def sign(
    secret_key: SecretKey,
    message: _Message,
    *,
    context: Buffer | None = None,
    variant: _Variant | None = None,
) -> bytes: ...
def verify(
    public_key: _Key,
    signature: Buffer,
    message: _Message,
    policy: _Policy = "default",
    *,
    context: Buffer | None = None,
    variant: _Variant | None = None,
) -> None: ...
def verify_batch(
    public_keys: _Key | Iterable[_Key],
    signatures: Iterable[Buffer],
    messages: Iterable[Buffer],
    policy: _Policy = "default",
    *,
    context: Buffer | None = None,
    variant: _Variant | None = None,
) -> list[bool]: ...
def parse_signature(
    text: _Text, *, scheme: _Scheme = "ed25519", format: _BareFormat | None = None
) -> bytes: ...
def encode_signature(
    signature: Buffer, format: _BareFormat = "hex", *, scheme: _Scheme = "ed25519"
) -> bytes: ...

@final
class SearchTable:
    def __init__(
        self, path: str | bytes | os.PathLike[str] | None = None, *, memory_limit: int = 268435456
    ) -> None: ...

@final
class Scan:
    def __bool__(self) -> bool: ...
    @property
    def status(self) -> Literal["valid", "duplicate", "refused", "invalid", "malformed"]: ...
    @property
    def signer(self) -> str: ...
    @property
    def first_seen(self) -> str: ...
    @property
    def gate(self) -> str: ...
    @property
    def reason(self) -> str: ...
    @property
    def message(self) -> bytes: ...
    @property
    def key(self) -> int: ...
    @property
    def bits(self) -> int: ...

def truncate(signature: Buffer, bits: int, *, scheme: _Scheme | None = None, fold: bool = False) -> bytes: ...
def untruncate(
    public_key: _Keys,
    signature: Buffer,
    message: _Message,
    max_bits: int | None = None,
    *,
    fold: bool = False,
    policy: _Policy = "default",
    context: Buffer | None = None,
    variant: _Variant | None = None,
    threads: int = 1,
    table: SearchTable | None = None,
) -> bytes: ...
def untruncate_batch(
    public_keys: _Key | Iterable[_Key],
    signatures: Iterable[Buffer],
    messages: Iterable[Buffer],
    max_bits: int | None = None,
    *,
    fold: bool = False,
    policy: _Policy = "default",
    context: Buffer | None = None,
    variant: _Variant | None = None,
    threads: int = 1,
    table: SearchTable | None = None,
) -> list[bytes | None]: ...
@overload
def pack(
    secret_key: SecretKey,
    message: Buffer,
    bits: int = 32,
    *,
    encoding: Literal["base45", "base10", "base64url"] | None = None,
    url: str | None = None,
    fold: bool = False,
    context: Buffer | None = None,
    variant: _Variant | None = None,
) -> str: ...
@overload
def pack(
    secret_key: SecretKey,
    message: Buffer,
    bits: int = 32,
    *,
    encoding: Literal["binary"],
    url: None = None,
    fold: bool = False,
    context: Buffer | None = None,
    variant: _Variant | None = None,
) -> bytes: ...
def unpack(
    public_keys: _Keys,
    payload: _Text,
    max_bits: int | None = None,
    *,
    fold: bool = False,
    policy: _Policy = "default",
    context: Buffer | None = None,
    variant: _Variant | None = None,
    threads: int = 1,
    table: SearchTable | None = None,
) -> bytes: ...
def scan(
    public_keys: _Keys,
    payload: _Text,
    max_bits: int | None = None,
    *,
    fold: bool = False,
    policy: _Policy = "default",
    context: Buffer | None = None,
    variant: _Variant | None = None,
    threads: int = 1,
    table: SearchTable | None = None,
) -> Scan: ...

@final
class Keyring:
    @staticmethod
    def load(
        text: _File | Iterable[_File],
        *,
        signer: str | None = None,
        revoked: _File | Iterable[_File] | None = None,
    ) -> Keyring: ...
    def bare_keys(self, at: datetime | None = None) -> list[PublicKey]: ...
    def __len__(self) -> int: ...

@final
class Verified:
    @property
    def key(self) -> PublicKey: ...
    @property
    def signer(self) -> str: ...
    @property
    def trusted_comment(self) -> str | None: ...

def sign_file(
    secret_key: SecretKey,
    message: _Message,
    *,
    format: _FileFormat | None = None,
    namespace: str | None = None,
    trusted_comment: str | None = None,
    embedded: bool = False,
    context: Buffer | None = None,
    variant: _Variant | None = None,
) -> bytes: ...
def verify_file(
    public_keys: _Keys,
    signature: _File,
    message: _Message,
    policy: _Policy = "default",
    *,
    format: _FileFormat | None = None,
    namespace: str | None = None,
    legacy: bool = True,
    at: datetime | None = None,
    context: Buffer | None = None,
    variant: _Variant | None = None,
) -> Verified: ...
def open_embedded(public_keys: _Keys, signature: _Text, policy: _Policy = "default") -> bytes: ...
def qr_code(
    payload: _Text,
    format: Literal["png", "svg"] = "png",
    *,
    level: Literal["L", "M", "Q", "H"] = "L",
    scale: int = 8,
) -> bytes: ...

@final
class Gate:
    def __init__(
        self,
        public_keys: _Keys,
        seen: str | bytes | os.PathLike[str],
        *,
        create: bool = False,
        name: str = "",
        accept: _Text | Iterable[_Text] | None = None,
        cancelled: _Text | Iterable[_Text] | None = None,
        max_bits: int | None = None,
        fold: bool = False,
        context: Buffer | None = None,
    ) -> None: ...
    def scan(self, payload: _Text) -> Scan: ...
    def update(
        self,
        public_keys: _Keys,
        *,
        accept: _Text | Iterable[_Text] | None = None,
        cancelled: _Text | Iterable[_Text] | None = None,
        max_bits: int | None = None,
        fold: bool = False,
        context: Buffer | None = None,
    ) -> None: ...
    def undo(self, message: _Text) -> bool: ...
    def count(self) -> int: ...

@final
class Token:
    @property
    def payload(self) -> bytes: ...
    @property
    def claims(self) -> dict[str, Any] | None: ...
    @property
    def signer(self) -> str: ...

@final
class TokenVerifier:
    def __init__(
        self,
        public_keys: _Keys,
        *,
        claims: Mapping[str, str] | None = None,
        at: datetime | None = None,
        policy: _Policy = "default",
    ) -> None: ...
    def verify(self, token: _Text) -> Token: ...
    def verify_batch(self, tokens: Iterable[_Text]) -> list[Token | None]: ...
