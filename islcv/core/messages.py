"""Wording that several modules share, and counts and values as error messages show them."""

from typing import Any

import numpy as np


def rows(count: Any) -> str:
    """'1 row', '5 rows'."""
    return f"{count:,} row{'' if count == 1 else 's'}"


def listed(values: Any, most: int = 3) -> str:
    """The first few values, as a message shows them."""
    shown = ", ".join(map(repr, np.asarray(values, dtype=object)[:most].tolist()))
    return shown + (", ..." if len(values) > most else "")
