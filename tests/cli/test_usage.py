"""What holds for the command line as a whole."""


def test_version(sh):
    assert sh("edhs --version").out.startswith("edhs 0.")


def test_a_command_is_needed(sh):
    assert "--help" in sh("edhs", 2).err
    assert "frobnicate" in sh("edhs frobnicate", 2).err


def test_an_unknown_back_end_is_an_error(sh):
    assert "portable, adx, avx2" in sh("EDHS_BACKEND=sse edhs --version", 2).err


def test_a_failed_write_is_an_error(sh):
    assert "No space left" in sh("edhs --help > /dev/full", 2).err
