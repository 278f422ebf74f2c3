"""Draws the results as SVG files."""

from pathlib import Path
from typing import Any

import matplotlib  # type: ignore
from matplotlib.figure import Figure  # type: ignore

from micro import EnginePoint
from suite import PHASES, Result

# Text stays text, and equal results give equal files.
matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "acctwin"})


def save(figure: Any, path: Path) -> None:
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def times(results: list[Result], path: Path) -> None:
    figure = Figure(figsize=(8, 4.2), layout="constrained")
    axes = figure.subplots()
    names = [each.name for each in results]
    left = [0.0] * len(results)
    for phase in PHASES:
        widths = [each.runs["values"].phase(phase)[0] / each.floor for each in results]
        axes.barh(names, widths, left=left, label=phase)
        left = [start + width for start, width in zip(left, widths)]
    axes.barh(names, [each.time_ratio("values") - start for each, start in zip(results, left)],
              left=left, label="host code", color="lightgrey")
    axes.axvline(1, color="black", linewidth=1)
    axes.invert_yaxis()
    axes.set_xlabel("time of -fauto-compare=values / (serial run + device-only run)")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    save(figure, path)


def counts(results: list[Result], path: Path) -> None:
    figure = Figure(figsize=(9, 4.2), layout="constrained")
    for axes, noun, differing in zip(figure.subplots(1, 2, sharey=True), ("arrays", "values"),
                                     ("differing", "tolerated")):
        for shift, (way, key, label) in enumerate((("values", "compared", "compared"),
                                                   ("fma", differing, f"{differing}, with FMA"),
                                                   ("values", differing, differing))):
            axes.barh([row + 0.27 * (shift - 1) for row in range(len(results))],
                      [each.runs[way].count(f"{noun}_{key}") for each in results], 0.27,
                      label=label, log=True)
        axes.set_yticks(range(len(results)), [each.name for each in results])
        axes.set_ylim(len(results) - 0.5, -0.5)
        axes.set_xlabel(noun)
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, fontsize="small")
    save(figure, path)


def compare_time(points: list[EnginePoint], results: list[Result], path: Path) -> None:
    figure = Figure(figsize=(8, 5), layout="constrained")
    axes = figure.subplots()
    for case, label in (("tolerated", "half tolerated"), ("equal", "equal")):
        chosen = [each for each in points if (each.type, each.case) == ("double", case)]
        axes.loglog([each.size for each in chosen], [each.seconds for each in chosen], ".-",
                    label=f"doubles, {label}, one thread")
    axes.loglog([each.size for each in chosen], [each.memcmp_seconds for each in chosen], "k:",
                label="memcmp")
    for each, marker in zip(results, "ov^<>sPXD*hpd"):
        run = each.runs["values"]
        seconds, size = run.phase("compare")
        arrays = run.count("arrays_compared") / len(run.summaries)
        axes.plot(size / arrays, seconds / arrays, marker, label=f"{each.name}, mean array")
    axes.set(xlabel="bytes in one comparison", ylabel="seconds")
    axes.legend(fontsize="small")
    save(figure, path)
