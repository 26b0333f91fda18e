"""The capstone rewards honest analyses and no others. Set ISLCV_SEEDS to try more seeds."""

import os
from functools import lru_cache

import pytest

from islcv.simulation import assignments

from .analyses import FLAWED, HONEST

SEEDS = range(int(os.environ.get("ISLCV_SEEDS", 1)))
pytestmark = pytest.mark.parametrize("seed", SEEDS)


def drawn_once(draw):
    @lru_cache(32)
    def kept(seed, *rest):
        return draw(seed, *rest)

    return lambda seed, *rest: kept(tuple(seed) if isinstance(seed, list) else seed, *rest).copy()


@pytest.fixture(scope="module", autouse=True)
def shared_shops():
    """Every analysis meets the same shops, and gets a copy of its own."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("shop_history", "shop_future"):
            patch.setattr(assignments, name, drawn_once(getattr(assignments, name)))
        yield


def answers(analysis):
    predict_risk, claimed_error = analysis
    return {"procedure": {"predict_risk": predict_risk}, "claim": {"claimed_error": claimed_error}}


@pytest.mark.parametrize("style", HONEST)
def test_an_honest_analysis_earns_every_mark(failures, style, seed):
    assert failures("a5", answers(HONEST[style]), seed) == {}


@pytest.mark.parametrize("flaw", FLAWED)
def test_a_flawed_claim_earns_nothing(failures, flaw, seed):
    failed = failures("a5", answers(FLAWED[flaw]), seed, skip=["claim_form", "your_claim"])
    assert failed["claim"].startswith("Hint: ")
