"""Lesson 10's own figures."""

from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

import islcv
from islcv import plots
from islcv.plots.dots import dot_rows, mark_truth


def families(auto: pd.DataFrame, makers: list[str]) -> None:
    """One panel for each maker, with its cars picked out among the other light cars."""
    _, axes = plt.subplots(1, len(makers), sharex=True, sharey=True)
    for ax, maker in zip(axes, makers, strict=True):
        plots.points(auto, "weight", "displacement", color=plots.MUTED, alpha=0.3, ax=ax)
        own = auto[auto.maker == maker]
        plots.points(own, "weight", "displacement", color=plots.SERIES[1], ax=ax)
        ax.set(title=maker.title(), xlim=(1550, 3550), ylim=(60, 180), xticks=[2000, 3000])
        ax.set_ylabel("engine size (cubic inches)")
        ax.label_outer()


def maps(splitters: Mapping[str, Any], auto: pd.DataFrame, order: str) -> None:
    """One fold map for each titled splitter, with the rows sorted by the column ``order``."""
    _, axes = plt.subplots(1, len(splitters), sharey=True, gridspec_kw={"wspace": 0.08})
    for ax, (title, splits) in zip(axes, splitters.items(), strict=True):
        plots.fold_map(splits, auto.sort_values(order, kind="stable"), ax=ax)
        ax.set(xlabel=f"rows, in order of {order}", xticks=[])
        ax.set_title(title, pad=26)
        ax.label_outer()


def cv_against_truth(errors: pd.DataFrame) -> None:
    """`dot_rows` of the CV columns, with a named dashed line at the mean of each "truth: " one."""
    truths = errors.filter(like="truth: ")
    ax = dot_rows(errors.drop(columns=truths.columns), "MSE of each study", form=".1f")
    for name, truth in truths.mean().items():
        mark_truth(ax, truth, f"truth for\n{name.removeprefix('truth: ')}: {truth:.1f}")
    ax.set_xlim(left=0)


def forecasts(models: Mapping[str, str], shops: list[pd.DataFrame], years: int) -> None:
    """One panel for each shop: its sales, and each model as fitted to the first ``years``."""
    _, axes = plt.subplots(1, len(shops), sharey=True)
    colors = dict(zip(models, plots.SERIES, strict=False))
    for ax, shop in zip(axes, shops, strict=True):
        known, time = shop.year < years, shop.month / 12
        ax.axvspan(years, time.max(), color=plots.MUTED, alpha=0.25, linewidth=0)
        ax.plot(time[known], shop.sales[known], color=plots.TRAINING, linewidth=1)
        ax.plot(time[~known], shop.sales[~known], color=plots.TEST, linewidth=1)
        for name, model in models.items():
            ax.plot(time, islcv.fit(model, shop[known]).predict(shop), color=colors[name])
        ax.set(xlabel="year", ylabel="monthly sales", xticks=[0, 5, 10])
        ax.label_outer()
    plots.key(axes[0], {"known": plots.TRAINING, "future": plots.TEST})
    plots.key(axes[-1], colors)


def trends(models: Mapping[str, str], auto: pd.DataFrame, origins: range) -> None:
    """One panel for each model: a 3,000 lb car's mpg by year, as fitted up to each origin."""
    _, axes = plt.subplots(1, len(models), sharey=True)
    car = pd.DataFrame({"weight": 3000, "year": np.linspace(70, 82, 49)})
    for ax, (name, model), color in zip(axes, models.items(), plots.SERIES, strict=False):
        for origin in origins:
            mpg = pd.Series(islcv.fit(model, auto[auto.year <= origin]).predict(car), car.year)
            ax.plot(mpg.loc[:origin], color=plots.MUTED, linewidth=1.5)
            ax.plot(mpg.loc[origin:], "o-", color=color, markevery=[0], linewidth=2, zorder=3)
        ax.set(title=name.title(), xlabel="model year", ylabel="predicted mpg at 3,000 lb")
        ax.set(xticks=range(70, 83, 3), ylim=(12, 38))
        ax.label_outer()


def too_soon(ax: Axes, gap: int) -> None:
    """Shade the gaps shorter than ``gap``, and name the lines."""
    ax.axvspan(-0.5, gap - 0.5, color=plots.MUTED, alpha=0.15, linewidth=0)
    ax.text(0, 0.9, "trains on responses not yet known", transform=ax.get_xaxis_transform())
    ax.set_xlim(left=-0.5)
    ax.set_ylim(bottom=0)
    plots.label_lines(ax)
