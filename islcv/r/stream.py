"""R's random numbers: the Mersenne Twister, seeded and used as R does."""

import numpy as np

from islcv.core import limits
from islcv.core.arguments import whole_number

WORD = 2**32
HASHED = 10**7  # Past this many items, R samples a small part of them by another method.


class set_seed:
    """R's random stream after ``set.seed(seed)``, as an object: there is no global state.

    Parameters
    ----------
    seed : int
    sample_kind : "Rejection" or "Rounding"
        How ``sample`` works: as in R 3.6 and later, or as before.

    Examples
    --------
    >>> (set_seed(1).sample(392, 5) + 1).tolist()  # R counts from 1
    [324, 167, 129, 299, 270]
    """

    def __init__(self, seed: int, sample_kind: str = "Rejection") -> None:
        word = whole_number("seed", seed, 1 - 2**31, 2**31 - 1)
        if sample_kind not in {"Rejection", "Rounding"}:
            raise ValueError(f"sample_kind is 'Rejection' or 'Rounding', not {sample_kind!r}.")
        self.seed, self.sample_kind = seed, sample_kind
        scrambled = [word := (69069 * word + 1) % WORD for _ in range(50 + 625)]
        self._engine = np.random.MT19937(0)
        key = np.array(scrambled[-624:], dtype=np.uint32)
        self._engine.state = {"bit_generator": "MT19937", "state": {"key": key, "pos": 624}}

    def __repr__(self) -> str:
        return f"<R's random stream from set.seed({self.seed})>"

    def _words(self, count: int) -> np.ndarray:
        limits.require_room(count, f"{count:,} random numbers", "Draw fewer.")
        return self._engine.random_raw(count).view(np.int64)

    def runif(self, n: int) -> np.ndarray:
        """Draw ``n`` numbers uniformly between 0 and 1."""
        words = self._words(whole_number("n", n, 0))
        return np.where(words == 0, 0.5 / (WORD - 1), words / WORD)  # R never returns 0.

    def rnorm(self, n: int) -> np.ndarray:
        """Draw ``n`` standard normal numbers, by inverting the normal distribution function."""
        from scipy.special import ndtri

        coarse, fine = self.runif(2 * whole_number("n", n, 0)).reshape(n, 2).T
        return ndtri((np.floor(2**27 * coarse) + fine) / 2**27)

    def sample(self, n: int, size: int | None = None, replace: bool = False) -> np.ndarray:
        """Draw ``size`` of the positions 0 to ``n - 1``: R's ``sample(n, size) - 1``."""
        n = whole_number("n", n, 1, 2**31 - 1)
        size = n if size is None else whole_number("size", size, 0)
        if replace:
            return self._indices(n, size)
        if size > n:
            raise ValueError(f"size={size} is more than the n={n} items. Use replace=True.")
        if n > HASHED and size <= n / 2:
            chosen: dict[int, None] = {}
            while len(chosen) < size:
                chosen |= dict.fromkeys(self._indices(n, size - len(chosen)).tolist())
            return np.array(list(chosen), dtype=np.int64)
        limits.require_room(n, f"Shuffling {n:,} items", "Draw fewer.")
        # The last unused item moves into the slot just drawn; the drawn one takes its place.
        items = np.arange(n)
        pool = items.data
        for last, slot in zip(range(n - 1, -1, -1), self._slots(n, size), strict=False):
            pool[slot], pool[last] = pool[last], pool[slot]
        return items[::-1][:size].copy()

    def _candidates(self, bits: int, count: int) -> np.ndarray:
        """Numbers below ``2**bits``, each made of the top 16 bits of one or two words."""
        halves = self._words(count * (bits // 16 + 1)) >> 16
        joined = halves if bits < 16 else halves[::2] << 16 | halves[1::2]
        return joined & (2**bits - 1)

    def _indices(self, n: int, size: int) -> np.ndarray:
        """Independent positions below ``n``. No round draws more than R would have."""
        if self.sample_kind == "Rounding":
            return (n * self.runif(size)).astype(np.int64)
        parts = [np.empty(0, dtype=np.int64)]
        while size:
            candidates = self._candidates((n - 1).bit_length(), size)
            parts.append(candidates[candidates < n])
            size -= len(parts[-1])
        return np.concatenate(parts)

    def _slots(self, n: int, size: int) -> list[int]:
        """A position below ``n``, one below ``n - 1``, and so on."""
        if self.sample_kind == "Rounding":
            return ((n - np.arange(size)) * self.runif(size)).astype(np.int64).tolist()
        slots: list[int] = []
        while len(slots) < size:
            bits = (n - 1).bit_length()
            with_these_bits = n - 2**bits // 2
            for slot in self._candidates(bits, min(size - len(slots), with_these_bits)).tolist():
                if slot < n:
                    slots.append(slot)
                    n -= 1
        return slots


def require_stream(rng: object) -> set_seed:
    """Refuse anything but R's stream, such as a bare seed or one of numpy's generators."""
    if not isinstance(rng, set_seed):
        raise ValueError(f"rng must be R's random stream, such as r.set_seed(1), not {rng!r}.")
    return rng
