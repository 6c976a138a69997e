"""The scoreboard's ratios as a bar chart in SVG."""

import math
from html import escape
from typing import NamedTuple


class Bar(NamedTuple):
    ratio: float
    peer: str


WIDTH, MARGIN, TOP = 800, 20, 76
LEFT, RIGHT = 270, 640  # The bars lie between these. Their labels may pass RIGHT.
BAR, GAP = 15, 10
COLORS = ["#0b5cad", "#f0a94b"]  # Dark and light, so that they differ in grey too.
INK, FAINT, GRID = "#1f2328", "#59636e", "#e1e4e8"


def text(x: float, y: float, markup: str, size: int = 13, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" font-size="{size}"{style and " "}{style}>{markup}</text>'


def box(x: float, y: float, width: float, height: float, color: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="{color}"/>'


def svg(title: str, series: list[str], rows: dict[str, list[Bar]], caption: str) -> str:
    """Each row has a bar for each series, on a linear axis from 0."""
    most = math.ceil(max(bar.ratio for bars in rows.values() for bar in bars))
    unit = (RIGHT - LEFT) / most
    pitch = BAR * len(series) + GAP
    bottom = TOP + pitch * len(rows)
    height = bottom + 54
    faint = f'fill="{FAINT}"'

    parts = [box(0, 0, WIDTH, height, "#ffffff"), text(MARGIN, 30, escape(title), 17, 'font-weight="bold"')]
    for place, name in enumerate(series):
        x = LEFT + 190.0 * place
        parts += [box(x, 49, 12, 12, COLORS[place]), text(x + 18, 60, escape(name))]
    for tick in range(0, most + 1, math.ceil(most / 12)):
        x = LEFT + unit * tick
        parts.append(box(x, TOP, 1, bottom - TOP, GRID))
        parts.append(text(x, bottom + 16, f"{tick}×", 12, f'text-anchor="middle" {faint}'))
    for row, (label, bars) in enumerate(rows.items()):
        y = TOP + pitch * row + GAP / 2
        parts.append(text(LEFT - 10, y + BAR * len(bars) / 2 + 4, escape(label), 13, 'text-anchor="end"'))
        for place, bar in enumerate(bars):
            parts.append(box(LEFT, y + BAR * place, unit * bar.ratio, BAR - 1, COLORS[place]))
            figure = f'<tspan font-weight="bold">{math.floor(bar.ratio * 10) / 10}×</tspan>'
            peer = f'<tspan dx="5" {faint}>{escape(bar.peer)}</tspan>'
            parts.append(text(LEFT + unit * max(bar.ratio, 1) + 6, y + BAR * place + 11, figure + peer, 12))
    parts.append(f'<path d="M{LEFT + unit + 0.5:.1f} {TOP}V{bottom}" stroke="{INK}" stroke-dasharray="3 3"/>')
    parts.append(text(MARGIN, height - 14, escape(caption), 12, faint))

    size = f'width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}"'
    start = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} role="img" font-family="sans-serif" fill="{INK}">'
    )
    return "\n".join([start, f"<title>{escape(title)}</title>", *parts, "</svg>", ""])
