"""How much memory a request may take, and how large work is cut into pieces."""

from collections.abc import Iterator

MOST_NUMBERS = 250_000_000  # in one array: 2 GB
MOST_COLUMNS = 5_000  # in one formula's design
MOST_ROWS_FITTED = 10**10  # by one model over all its splits: leave-one-out on 100,000 rows
BLOCK = 65_536  # numbers in a piece of work: it stays in the processor's cache


def require_room(numbers: int, what: str, advice: str) -> None:
    """Refuse, before allocating it, an array past the limit."""
    if numbers > MOST_NUMBERS:
        raise ValueError(
            f"{what} would take {numbers * 8 / 1e9:,.1f} GB, "
            f"and the limit is {MOST_NUMBERS * 8 / 1e9:.0f} GB. {advice}"
        )


def blocks(count: int, width: int, least: int = 1) -> Iterator[slice]:
    """Cut ``count`` items of ``width`` numbers each into cache-sized slices."""
    step = max(least, BLOCK // max(width, 1))
    return (slice(start, min(start + step, count)) for start in range(0, count, step))
