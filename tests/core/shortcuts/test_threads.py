from unittest import mock

import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LinearRegression
from threadpoolctl import threadpool_info, threadpool_limits

import islcv


def counts():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


@pytest.mark.parametrize(("kind", "is_limited"), [(LinearRegression, True), (KernelRidge, False)])
def test_only_well_known_fits_are_kept_to_one_thread_and_only_meanwhile(auto, kind, is_limited):
    seen, fit = [], kind.fit

    def spy(*arguments):
        seen.append(counts())
        return fit(*arguments)

    with threadpool_limits(2, "blas"), mock.patch.object(kind, "fit", spy):
        before = counts()
        islcv.tune([kind()], auto[["mpg", "year"]], 2, target="mpg")
        assert counts() == before
    assert seen == [{1} if is_limited and before else before] * 3
