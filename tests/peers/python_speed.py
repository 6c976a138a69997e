#!/usr/bin/env python3
"""Times the installed edhs package beside PyNaCl, in turns, by the best CPU time of each."""

import os
import time
from collections.abc import Callable

import edhs
from nacl.signing import SigningKey, VerifyKey  # type: ignore[import-not-found]

COUNT, ROUNDS = 1024, 15


def main() -> None:
    signers = [SigningKey.generate() for _ in range(COUNT)]
    keys = [bytes(signer.verify_key) for signer in signers]
    messages = [os.urandom(64) for _ in signers]
    signatures = [signer.sign(message).signature for signer, message in zip(signers, messages, strict=True)]
    items = list(zip(keys, signatures, messages, strict=True))
    loaded = [(VerifyKey(key), signature, message) for key, signature, message in items]

    def pynacl() -> None:
        for key, signature, message in loaded:
            key.verify(message, signature)

    def singly() -> None:
        for key, signature, message in items:
            edhs.verify(key, signature, message)

    def in_a_batch() -> None:
        if not all(edhs.verify_batch(keys, signatures, messages)):
            raise edhs.InvalidSignature

    def microseconds(run: Callable[[], None]) -> float:
        start = time.thread_time()
        run()
        return (time.thread_time() - start) * 1e6 / COUNT

    runs = {"PyNaCl": pynacl, "edhs.verify": singly, "edhs.verify_batch": in_a_batch}
    rounds = [[microseconds(run) for run in runs.values()] for _ in range(ROUNDS)]
    best = [min(times) for times in zip(*rounds, strict=True)]
    print(f"back end {edhs.backend()}; {COUNT} signatures under distinct keys")
    for name, each in zip(runs, best, strict=True):
        print(f"{name:20}{each:7.2f} µs {best[0] / each:6.1f}x")


if __name__ == "__main__":
    main()
