"""Results as Markdown."""

from collections.abc import Sequence


def figure(value: float, unit: str = "") -> str:
    """At least three significant digits, from 0.1 up."""
    decimals = 0 if value >= 100 or isinstance(value, int) else 1 if value >= 10 else 2 if value >= 1 else 3
    return f"{value:,.{decimals}f}{unit}"


def markdown(rows: Sequence[Sequence[str]]) -> str:
    """The first row is the heading."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)
