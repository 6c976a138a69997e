"""Where the multipliers and block RAMs of `medium` stand on the ECP5-85F.

nextpnr gives each the nearest free site, in no order, and so strews a column's DSPs and a bus's RAMs over
rows that are 24 tiles apart. The wires between them then do not fit. Here each limb has a row of DSPs with
its RAMs beside it, on the left of the chip, and the hashes are drawn to the right.
"""

import re
from collections.abc import Iterable, Iterator

# A row has 13 blocks, each with four multipliers or four RAMs.
BLOCKS = (4, 13, 22, 31, 40, 49, 58, 69, 78, 87, 96, 105, 114)
DSP_SITES = [f"X{x + z}/Y{{}}/MULT18_{z}" for x in BLOCKS for z in (0, 1, 4, 5)]
RAM_SITES = [f"X{x + 2 * z}/Y{{}}/EBR{z}" for x in BLOCKS for z in range(4)]
DSP_ROWS = (10, 34, 58)


def ram_rows() -> Iterator[tuple[int, int, list[str]]]:
    """A row, its first site, and its RAMs from the left. The registers stand amid the table."""

    def table(first: int, end: int) -> list[str]:
        return [f"u_table.words.0.{i}" for i in range(first, end)]

    def copies(memory: str, first: int, end: int) -> list[str]:
        return [f"u_field.{memory}.{port}.{i}" for i in range(first, end) for port in (0, 1)]

    yield 22, 0, table(0, 11) + copies("numbers", 0, 4) + table(11, 24)
    yield 46, 0, table(24, 33) + copies("limbs", 0, 3) + copies("numbers", 4, 8) + table(33, 42)
    yield 70, 4, table(42, 64)
    for unit, row in enumerate((22, 46)):
        yield row, 44, [f"g_hash[{unit}].u_hash.u_constants.words.0.{i}" for i in (0, 1)]


def medium_sites(multipliers: Iterable[str], rams: Iterable[str]) -> dict[str, str]:
    """A site for each of these cells that has one."""
    sites = {}
    for name in multipliers:
        place = re.search(r"g_limb\[(\d)\]\.g_column\[(\d)\]\.g_term\[(\d)\]", name)
        assert place is not None, name
        limb, column, term = map(int, place.groups())
        sites[name] = DSP_SITES[2 + 5 * column + term].format(DSP_ROWS[limb % 3])
    names = list(rams)
    for row, first, endings in ram_rows():
        for index, ending in enumerate(endings, first):
            (name,) = (name for name in names if name.endswith(ending))
            sites[name] = RAM_SITES[index].format(row)
    assert len(set(sites.values())) == len(sites)
    return sites
