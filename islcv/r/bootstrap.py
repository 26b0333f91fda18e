"""``boot`` from R's boot package: the bootstrap, on the resamples that R would draw."""

from statistics import NormalDist

import numpy as np
import pandas as pd

from islcv.core import limits
from islcv.core.uncertainty.bootstrap import Bootstrap
from islcv.core.uncertainty.replicates import Statistic, check, replicate
from islcv.r.stream import require_stream, set_seed


class _Boot(Bootstrap):
    """A result whose interval is that of ``boot.ci(type="perc")``."""

    def _shares(self, tail: float) -> list[float]:
        """R takes replicate number (count + 1) × share, interpolating on the normal scale."""
        count, z = len(self._table), NormalDist().inv_cdf
        below = int((count + 1) * tail)
        if below == 0:
            return [0, 1]
        low, high = z(below / (count + 1)), z((below + 1) / (count + 1))
        share = (below - 1 + (z(tail) - low) / (high - low)) / (count - 1)
        return [share, 1 - share]


def boot(data: pd.DataFrame, statistic: Statistic, repeats: int, *, rng: set_seed) -> Bootstrap:
    """Compute R's ``boot(data, statistic, R)``: ``t0`` is ``.estimate``, ``t`` is ``.replicates``.

    ``.interval()`` is the percentile interval of ``boot.ci``.

    Parameters
    ----------
    data, statistic, repeats
        As for `bootstrap`. The statistic takes the resampled rows, and no index.
    rng : `set_seed`
        R's stream, which moves on as R's would.

    Examples
    --------
    >>> import islcv
    >>> round(boot(islcv.load("Auto"), lambda cars: cars.mpg.mean(), 100, rng=set_seed(1)).se, 6)
    0.337995
    """
    table, stream = check(statistic, data, repeats), require_stream(rng)
    n = table.n
    # R draws the first row of every resample, then the second, so all must be drawn before any use.
    advice = "Use islcv.bootstrap, which draws one resample at a time."
    limits.require_room(n * int(repeats), f"R's {repeats:,} resamples of {n:,} rows", advice)
    positions = np.empty(n * int(repeats), dtype=np.min_scalar_type(n))
    for block in limits.blocks(len(positions), 1):
        positions[block] = stream.sample(n, block.stop - block.start, replace=True)
    return _Boot(*replicate(statistic, table, positions.reshape(n, repeats).T, repeats))
