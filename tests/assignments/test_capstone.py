"""The capstone rewards honest analyses and no others. Set ISLCV_SEEDS to try more seeds."""

import os

import pytest

from .analyses import FLAWED, HONEST

SEEDS = range(int(os.environ.get("ISLCV_SEEDS", 1)))
pytestmark = pytest.mark.parametrize("seed", SEEDS)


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
