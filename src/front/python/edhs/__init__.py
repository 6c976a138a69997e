"""Fast Ed25519 verification, batches and truncated signatures, with Ed448 and ECDSA P-256."""

from ._edhs import *  # noqa: F403
from ._edhs import __version__ as __version__
