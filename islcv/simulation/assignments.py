"""The data behind assignments 3 and 5, whose students are to find the structure for themselves."""

from statistics import NormalDist

import numpy as np
import pandas as pd

Seed = int | list[int]

ORDERS_A_CUSTOMER, ORDERS_A_DAY, CAMPAIGN_DAYS = 5, 12, 14
HISTORY_DAYS, FUTURE_DAYS = 728, 2912
UNPAID_SHARE = 0.09
CHANNELS = {"web": 0.0, "app": -0.4, "phone": 0.8}  # and the risk that each adds


def blood_study(
    seed: Seed,
    *,
    patients: int = 40,
    columns: int = 400,
    late: int = 4,
    likeness: float = 2,
    signal: float = 0,
) -> tuple[pd.DataFrame, np.ndarray, np.ndarray, pd.Series]:
    """Three samples a patient: the measurements, outcomes, patients, and each column's day.

    Parameters
    ----------
    seed : int or list of int
    patients, columns : int
    late : int
        How many columns are measured after the outcome, and show it.
    likeness : float
        How much patients differ, in SDs of one patient's samples.
    signal : float
        How far a relapse moves five columns that are known on day 7.

    Examples
    --------
    >>> samples, relapsed, patient, day_known = blood_study(0)
    >>> samples.shape, int(relapsed.sum())
    ((120, 400), 60)
    """
    rng = np.random.default_rng(seed)
    patient = rng.permutation(np.repeat(np.arange(patients), 3))
    relapsed = rng.permutation(np.arange(patients) % 2)[patient]
    values = likeness * rng.normal(size=(patients, columns))[patient]
    values = (values + rng.normal(size=values.shape)) / np.hypot(likeness, 1)
    day_known = rng.integers(1, 8, columns)
    after, markers = np.split(rng.choice(columns, late + 5, replace=False), [late])
    day_known[after], day_known[markers] = rng.integers(60, 120, late), 7
    values[:, after] += 4 * relapsed[:, None]
    values[:, markers] += signal * relapsed[:, None]
    names = [f"m{number:03}" for number in range(columns)]
    return pd.DataFrame(values, columns=names), relapsed, patient, pd.Series(day_known, names)


def shop_history(seed: Seed, strength: float = 1.2) -> pd.DataFrame:
    """Two years of a shop's orders, as its accounts system exports them.

    ``strength`` is how much of the risk can be seen when an order is placed.

    Examples
    --------
    >>> round(float(shop_history(0).unpaid.mean()), 2)
    0.09
    """
    rng = np.random.default_rng(seed)
    orders = _orders(rng, strength, first_day=0, days=HISTORY_DAYS)
    orders["reminders"] = rng.poisson(np.where(orders.unpaid, 2.5, 0.15))
    exported_twice = orders.sample(frac=0.02, random_state=rng)
    return pd.concat([orders, exported_twice]).sort_values("order", ignore_index=True)


def shop_future(seed: Seed, strength: float = 1.2) -> pd.DataFrame:
    """Later orders, from new customers, as they stand when placed, and how each then ended.

    There are so many that the error on them is close to the true error.
    """
    return _orders(np.random.default_rng(seed), strength, first_day=HISTORY_DAYS, days=FUTURE_DAYS)


def _orders(rng: np.random.Generator, strength: float, first_day: int, days: int) -> pd.DataFrame:
    n = days * ORDERS_A_DAY
    day = first_day + np.sort(rng.integers(days, size=n))
    # Customers come, order for a few weeks and go.
    who = np.argsort(np.argsort(day + rng.normal(0, 10, n)))
    who = who // ORDERS_A_CUSTOMER
    count = who.max() + 1
    age, income = rng.integers(18, 80, count)[who], rng.lognormal(10.3, 0.4, count)[who]
    amount, channel = rng.lognormal(4, 0.8, n), rng.choice(list(CHANNELS), n, p=[0.5, 0.3, 0.2])
    campaign = day // CAMPAIGN_DAYS
    visible = (
        0.45 * (np.log(amount) - 4)
        - 1.6 * (np.log(income) - 10.3)
        - 0.03 * (age - 49)
        + pd.Series(channel).map(CHANNELS).to_numpy()
    )
    by_campaign = _normal_scores(days // CAMPAIGN_DAYS, rng)[campaign - campaign[0]]
    hidden = 1.3 * rng.normal(size=count)[who] + 1.4 * by_campaign + rng.normal(0, 0.9, n)
    risk = strength * visible + hidden
    first = first_day * ORDERS_A_DAY
    return pd.DataFrame(
        {
            "order": 100_000 + first + np.arange(n),
            "date": np.datetime_as_string(np.datetime64("2022-01-03") + day),
            "customer": 20_000 + first + rng.permutation(count)[who],
            "age": np.where(rng.random(count)[who] < 0.04, -1, age),
            "income": np.where(rng.random(count)[who] < 0.08, np.nan, income.round(-1)),
            "distance": rng.gamma(2, 12, count).round(1)[who],
            "channel": channel,
            "campaign": [f"K{number:03}" for number in campaign],
            "amount": amount.round(2),
            "reminders": 0,
            "unpaid": (risk > np.quantile(risk, 1 - UNPAID_SHARE)).astype(int),
        }
    )


def _normal_scores(count: int, rng: np.random.Generator) -> np.ndarray:
    """Shuffled, with the same spread every time: no history is calmer than its future by luck."""
    return rng.permutation([NormalDist().inv_cdf((i + 0.5) / count) for i in range(count)])
