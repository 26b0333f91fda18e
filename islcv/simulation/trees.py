"""Cross-validate a regression tree on many data sets, which takes thousands of tiny fits."""

from typing import Any

import numpy as np
import pandas as pd

from islcv.core.splits import draw
from islcv.simulation.worlds import World


def tree_estimates(world: World, splits: Any, depth: int | None = None) -> pd.Series:
    """Each data set's CV error for ``DecisionTreeRegressor(max_depth=depth, random_state=0)``.

    Parameters
    ----------
    world : World
        The data sets. Its own learner is not used.
    splits : splitter
    depth : int, optional
        The most questions that the tree may ask. By default there is no limit.

    Examples
    --------
    >>> import islcv
    >>> world = islcv.simulation.LinearWorld(n=40, predictors=10, sets=20)
    >>> print(f"{tree_estimates(world, islcv.kfold(5), depth=2).mean():.0f}")
    15
    """
    from sklearn import config_context
    from sklearn.tree import DecisionTreeRegressor

    # Checking the input and building a generator take four times as long as such a small fit.
    rng = np.random.RandomState()
    tree = DecisionTreeRegressor(max_depth=depth, random_state=rng)
    pairs = list(draw(splits, world.data_set(0)))

    def estimate(rows: np.ndarray) -> float:
        x, y, residuals = rows[:, :-1].astype("float32"), rows[:, -1], []
        for train, test in pairs:
            rng.seed(0)
            tree.fit(x[train], y[train], check_input=False)
            residuals.extend(y[test] - tree.predict(x[test], check_input=False))
        return float(np.mean(np.square(residuals)))

    with config_context(skip_parameter_validation=True):
        found = [estimate(world.data_set(number).to_numpy(float)) for number in range(world.sets)]
    return pd.Series(found).rename_axis("data set")
