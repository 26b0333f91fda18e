"""Studies of pure noise, with each step of preparation done inside or outside the folds."""

import numpy as np

import islcv

STUDIES, PATIENTS, FOLDS, KEPT = 20, 40, 5, 30
GENES = [KEPT, 100, 200, 500, 1000]
# The first ten patients are ill, and three rows for each of them balance the thirty healthy ones.
PATIENT = np.repeat(np.arange(PATIENTS), np.where(np.arange(PATIENTS) < 10, 3, 1))
ILL = PATIENT < 10


def draw_studies() -> np.ndarray:
    """Pure noise in mixed units, of shape (studies, genes, rows), with the copies made."""
    rng = np.random.default_rng(0)
    units = rng.uniform(1, 10, (STUDIES, GENES[-1], 1))
    patients = units * rng.standard_normal((STUDIES, GENES[-1], PATIENTS))
    return np.ascontiguousarray(patients[..., PATIENT], dtype=np.float32)


def held_out_rows(copy_first: bool) -> np.ndarray:
    """A mask of shape (folds, rows). Copies made after the split stay with their patient."""
    units = np.arange(len(PATIENT)) if copy_first else PATIENT
    pairs = islcv.kfold(FOLDS).split(np.unique(units))
    return np.array([np.isin(units, test) for _, test in pairs])


def study_errors(studies: np.ndarray, *, copy: bool, scale: bool, screen: bool) -> np.ndarray:
    """Each study's CV error for the nearest neighbour. A step that is True sees all the rows."""
    held_out = held_out_rows(copy)
    # A step's view of the rows is a set of weights for each fold, so all folds go at once.
    screening, scaling = (
        (seen / seen.sum(axis=1, keepdims=True)).astype(studies.dtype)
        for seen in (~held_out | screen, ~held_out | scale)
    )
    centred = (ILL - (screening @ ILL)[:, None]).astype(studies.dtype)
    covariance = (screening * centred) @ studies.mT
    best = np.argpartition(-covariance / _sd(studies, screening), KEPT - 1)[..., :KEPT]
    genes = studies[np.arange(len(studies))[:, None, None], best]
    genes /= _sd(genes, scaling[:, None]).mT
    # The squared distance from each row to each other, less a term that is the same for all others.
    distances = np.square(genes).sum(axis=2, keepdims=True) - 2 * genes.mT @ genes
    nearest = np.where(held_out[:, None], np.inf, distances).argmin(axis=-1)
    return np.sum((ILL[nearest] != ILL) & held_out, axis=(1, 2)) / len(ILL)


def _sd(genes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return np.sqrt(weights @ np.square(genes).mT - np.square(weights @ genes.mT))
