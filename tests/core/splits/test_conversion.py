import numpy as np
import pytest
from sklearn import model_selection as sk

import islcv
from islcv.core.splits import draw

TWINS = {"a": "mpg ~ weight", "b": "mpg ~ I(2 * weight)"}


@pytest.mark.parametrize("shortcut", [True, False])
def test_unseeded_splitters_and_generators_serve_every_model_alike(auto, shortcut):
    unseeded = sk.KFold(5, shuffle=True)
    for splits in (unseeded, unseeded.split(auto), islcv.kfold(5, seed=None)):
        errors = islcv.cross_validate(TWINS, auto, splits, shortcut=shortcut).fold_errors
        np.testing.assert_allclose(errors.a, errors.b)


@pytest.mark.parametrize(
    ("splitter", "repeats"),
    [
        (sk.KFold(5), 1),
        (sk.RepeatedKFold(n_splits=5, n_repeats=3, random_state=0), 3),
        (sk.ShuffleSplit(7, test_size=0.3, random_state=0), 7),
        (sk.TimeSeriesSplit(4), 1),
        (sk.LeaveOneOut(), 1),
    ],
)
def test_foreign_splits_are_kept_as_they_are_and_their_repeats_found(auto, splitter, repeats):
    drawn = draw(splitter, auto)
    assert drawn.repeats == repeats
    for ours, theirs in zip(drawn, splitter.split(auto), strict=True):
        assert all(map(np.array_equal, ours, theirs))


def test_training_sets_that_are_not_the_rest_are_respected(auto):
    train, test = np.array([*range(50), 3, 3]), np.arange(300, 392)
    line = np.polyfit(auto.weight[train], auto.mpg[train], 1)
    expected = np.mean((auto.mpg[test] - np.polyval(line, auto.weight[test])) ** 2)
    cv = islcv.cross_validate("mpg ~ weight", auto, [(train, test)])
    assert cv.error.item() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("splits", "message"),
    [
        (0.5, r"islcv.holdout\(\)"),
        (islcv.loo, r"islcv.loo\(\)"),
        (iter([]), "only once"),
        ([(range(100), range(90, 200))], "overlap in 10 rows"),
        ([(range(100), [])], "test set of split 0 is empty"),
        ([(range(100), [392])], "positions from 0 to 391"),
        ([(range(100), [-1])], "positions from 0 to 391"),
        ((np.arange(100), np.arange(100, 200)), "pair"),
        (sk.GroupKFold(), "groups="),
    ],
)
def test_faulty_splits_are_refused(auto, splits, message):
    with pytest.raises(ValueError, match=message):
        islcv.cross_validate("mpg ~ weight", auto, splits)
