import base64
import json
from datetime import datetime

import edhs
import pytest

KEY = edhs.SecretKey(bytes(32))


def token(**claims):
    def text(part):
        return base64.urlsafe_b64encode(part).rstrip(b"=")

    signed = text(b'{"alg":"EdDSA"}') + b"." + text(json.dumps(claims).encode())
    return (signed + b"." + text(edhs.sign(KEY, signed))).decode()


def test_claims_and_dates_are_enforced():
    verifier = edhs.TokenVerifier(KEY.public_key, claims={"aud": "shop"})
    good, expired = token(aud=["bank", "shop"]), token(aud="shop", exp=1_000_000_000)
    assert verifier.verify(good).claims == {"aud": ["bank", "shop"]}
    with pytest.raises(edhs.InvalidSignature, match="expired"):
        verifier.verify(expired)
    with pytest.raises(edhs.Error):
        verifier.verify("no token")
    answers = verifier.verify_batch([expired, good.encode(), "no token", token(aud="bank")])
    assert [answer is not None for answer in answers] == [False, True, False, False]

    earlier = edhs.TokenVerifier(KEY.public_key, at=datetime(2000, 1, 1))
    assert json.loads(earlier.verify(expired).payload)["exp"] == 1_000_000_000
