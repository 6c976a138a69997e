"""Bare signatures from one encoding to another."""

import base64

import pytest
from test_keys import base58

ENCODINGS = ["hex", "base64", "base64url", "raw", "base58"]


@pytest.mark.parametrize("scheme", ["ed25519", "ed448", "p256"])
def test_each_encoding_verifies(sh, scheme):
    sh(f"edhs keygen -o k --scheme {scheme}; echo hi > m; edhs sign -k k.key m")
    for name in ENCODINGS:
        sh(f"edhs signature convert m.sig --format {name} -o out")
        sh(f"edhs verify -p k.pub -s out --sig-format {name} m")
        sh(f"edhs signature convert --sig-format {name} --format hex < out | cmp - m.sig")


def test_der_both_ways_against_openssl(sh):
    sh("edhs keygen -o k --scheme p256; echo hi > m; openssl dgst -sha256 -sign k.key -out theirs m")
    sh("edhs signature convert theirs --format raw -o raw; edhs verify -p k.pub -s raw m")
    sh("base64 theirs | edhs signature convert --format raw | cmp - raw")
    sh("edhs signature convert raw --scheme p256 --format der | cmp - theirs")
    assert "--scheme p256" in sh("edhs signature convert raw --format der", 2).err


def test_the_numbers_stay_as_they_are(sh):
    high = bytes(2) + b"\x01" * 30 + b"\xee" * 32
    sh(f"edhs signature convert -S {high.hex()} --scheme p256 --format der -o der")
    assert sh("edhs signature convert der --format raw").stdout == high
    assert sh("edhs signature convert der --format base58").out == base58(high) + "\n"
    assert sh("edhs signature convert --format base64", stdin=high[:60]).stdout.strip() == base64.b64encode(
        high[:60]
    )


def test_what_is_not_converted(sh):
    sh("edhs keygen -o k --format minisign; echo hi > m; edhs sign -k k.key < m > m.sig; cp k.key before")
    assert "not a bare one" in sh("edhs signature convert m.sig --format hex", 2).err
    assert "holds a key" in sh(f"edhs signature convert -S {'00' * 64} --format hex -o k.key", 2).err
    assert "truncated" in sh(f"edhs signature convert -S {'00' * 60} --scheme p256 --format der", 2).err
    sh("cmp k.key before")
