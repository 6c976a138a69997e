import os
from collections.abc import Iterable
from datetime import datetime
from typing import Literal, TypeAlias, final, overload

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
        text: _Text, *, format: _KeyFormat | None = None, scheme: _Scheme | None = None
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
        text: _Text,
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
    secret_key: SecretKey, message: Buffer, *, context: Buffer | None = None, variant: _Variant | None = None
) -> bytes: ...
def verify(
    public_key: _Key,
    signature: Buffer,
    message: Buffer,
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
    @property
    def message(self) -> bytes: ...
    @property
    def key(self) -> int: ...
    @property
    def bits(self) -> int: ...

def truncate(signature: Buffer, bits: int, *, scheme: _Scheme = "ed25519", fold: bool = False) -> bytes: ...
def untruncate(
    public_key: _Key,
    signature: Buffer,
    message: Buffer,
    max_bits: int = 48,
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
    max_bits: int = 48,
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
    public_keys: _Key | Iterable[_Key],
    payload: _Text,
    max_bits: int = 48,
    *,
    fold: bool = False,
    policy: _Policy = "default",
    context: Buffer | None = None,
    variant: _Variant | None = None,
    threads: int = 1,
    table: SearchTable | None = None,
) -> bytes: ...
def scan(
    public_keys: _Key | Iterable[_Key],
    payload: _Text,
    max_bits: int = 48,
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
    def load(text: _Text, *, signer: str | None = None) -> Keyring: ...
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
    message: Buffer,
    *,
    format: _FileFormat | None = None,
    namespace: str | None = None,
    trusted_comment: str | None = None,
    embedded: bool = False,
    context: Buffer | None = None,
    variant: _Variant | None = None,
) -> bytes: ...
def verify_file(
    public_keys: Keyring | _Key | Iterable[_Key],
    signature: _Text,
    message: Buffer,
    policy: _Policy = "default",
    *,
    format: _FileFormat | None = None,
    namespace: str | None = None,
    legacy: bool = True,
    at: datetime | None = None,
    context: Buffer | None = None,
    variant: _Variant | None = None,
) -> Verified: ...
def open_embedded(
    public_keys: Keyring | _Key | Iterable[_Key], signature: _Text, policy: _Policy = "default"
) -> bytes: ...
