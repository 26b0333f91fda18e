import numpy as np
import pandas as pd
import pytest
import sklearn
from hypothesis import given, settings
from hypothesis import strategies as st
from packaging.version import Version
from sklearn import model_selection as sk
from sklearn.linear_model import LinearRegression

import islcv

seeds = st.integers(0, 2**32 - 1)


def table(n, seed=0):
    rng = np.random.default_rng(seed)
    kinds = rng.permutation(np.resize(["b", "c", "a", "a"], n))
    return pd.DataFrame({"kind": kinds, "group": rng.permutation(np.arange(n) % 12)})


def plain(splits):
    return [[np.asarray(rows, dtype=np.int64).tobytes() for rows in pair] for pair in splits]


@given(st.integers(2, 300), st.integers(0, 40), seeds, st.integers(1, 3))
def test_kfold_is_scikit_learns(k, more, seed, repeats):
    rows = np.arange(k + more)
    ours = plain(islcv.kfold(k, seed=seed, repeats=repeats).split(rows))
    assert ours == plain(
        sk.RepeatedKFold(n_splits=k, n_repeats=repeats, random_state=seed).split(rows)
    )
    assert ours[:k] == plain(sk.KFold(k, shuffle=True, random_state=seed).split(rows))


@settings(max_examples=25)
@given(st.integers(30, 80), st.integers(2, 5), seeds)
def test_stratified_and_grouped_folds_are_scikit_learns(n, k, seed):
    data = table(n, seed)
    theirs = sk.RepeatedStratifiedKFold(n_splits=k, n_repeats=2, random_state=seed)
    ours = islcv.kfold(k, seed=seed, repeats=2, stratify="kind")
    assert plain(ours.split(data)) == plain(theirs.split(data, data.kind))
    kinds = [(sk.GroupKFold, None)]
    if Version(sklearn.__version__) >= Version("1.8"):  # Before, its shuffle is faulty.
        kinds.append((sk.StratifiedGroupKFold, "kind"))
    for kind, stratify in kinds:
        theirs = kind(k, shuffle=True, random_state=seed).split(data, data.kind, data.group)
        ours = islcv.kfold(k, seed=seed, stratify=stratify, groups="group")
        assert plain(ours.split(data)) == plain(theirs)


@given(st.integers(30, 80), st.floats(0.2, 0.8) | st.integers(5, 20), seeds, st.booleans())
def test_holdout_is_train_test_split(n, size, seed, stratified):
    data = table(n, seed)
    theirs = sk.train_test_split(
        np.arange(n), test_size=size, random_state=seed, stratify=data.kind if stratified else None
    )
    ours = islcv.holdout(size, seed=seed, stratify="kind" if stratified else None)
    assert plain(ours.split(data)) == plain([theirs])


def test_rolling_keeps_each_time_on_one_side_and_leaves_the_gap(auto):
    auto = auto.sample(frac=1, random_state=0)
    splits = list(islcv.rolling(4, time="year", gap=1).split(auto))
    years = auto.year.to_numpy()
    assert [(years[train].max(), years[test].min()) for train, test in splits] == [
        (73, 75), (75, 77), (77, 79), (79, 81),
    ]  # fmt: skip
    assert plain(islcv.rolling(3, gap=2).split(auto)) == plain(
        sk.TimeSeriesSplit(3, gap=2).split(auto)
    )


def test_three_way_uses_every_row_once_and_can_stratify():
    data = table(100)
    parts = islcv.three_way(data, stratify="kind")
    assert sorted(pd.concat(parts).index) == list(range(100))
    assert [(part.kind == "a").sum() for part in parts] == [30, 10, 10]


def test_scikit_learn_accepts_our_splitters(auto):
    scores = [
        sk.GridSearchCV(LinearRegression(), {}, cv=cv).fit(auto[["weight"]], auto.mpg).best_score_
        for cv in (islcv.kfold(5), sk.KFold(5, shuffle=True, random_state=0))
    ]
    assert scores[0] == scores[1]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: islcv.kfold(1), "k=1"),
        (lambda: islcv.kfold(2.5), "k=2.5"),
        (lambda: islcv.kfold(393), "more folds than the 392 rows"),
        (lambda: islcv.kfold(seed=-1), "seed=-1"),
        (lambda: islcv.kfold(repeats=10**7), "limit"),
        (lambda: islcv.kfold(groups="origin"), "3 groups"),
        (lambda: islcv.kfold(groups="orign"), "Did you mean 'origin'"),
        (lambda: islcv.kfold(stratify="weight"), "pd.qcut"),
        (lambda: islcv.holdout(0), "empty"),
        (lambda: islcv.holdout(1.0), "empty"),
        (lambda: islcv.holdout(392), "none to train on"),
        (lambda: islcv.holdout(2, stratify="origin"), "both sides"),
        (lambda: islcv.rolling(20, time="year"), "13 distinct times"),
        (lambda: islcv.rolling(time="name"), "pd.to_datetime"),
    ],
)
def test_impossible_splits_are_refused(auto, make, message):
    with pytest.raises(ValueError, match=message):
        make().split(auto)
