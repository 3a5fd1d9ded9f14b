"""Each chart as inline SVG. Its words stay text, so the browser draws them in any script."""

import io
import re
import warnings
from collections import Counter
from collections.abc import Callable
from functools import wraps
from typing import Any

import matplotlib
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from duelkit.lab.report import tables
from duelkit.lab.report.summaries import Report

BLUE, ORANGE, INK, FAINT = "#3b6fb6", "#d9772b", "#24283b", "#dfe2ec"
RED, PALE = "#b8453c", "#a9c1e4"
MOST_BARS, MOST_ROWS = 14, 36
LONGEST_LABEL = 26
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "duelkit",
    "text.parse_math": False,
    "font.size": 10,
    "text.color": INK,
    "axes.edgecolor": FAINT,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": FAINT,
    "legend.frameon": False,
}


def _chart(draw: Callable[[Report], Axes]) -> Callable[[Report], Markup]:
    @wraps(draw)
    def svg(result: Report) -> Markup:
        text = io.StringIO()
        with matplotlib.rc_context(_STYLE), warnings.catch_warnings(action="ignore"):  # of glyphs that it need not draw
            figure: Any = draw(result).figure
            figure.savefig(text, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
        inline = text.getvalue()[text.getvalue().index("<svg") :]
        return Markup(re.sub(r' xmlns(:\w+)?="[^"]*"', "", inline))

    return svg


def _axes(width: float, height: float) -> Axes:
    return Figure((width, height), layout="constrained").add_subplot()


def _short(name: str) -> str:
    return name if len(name) <= LONGEST_LABEL else f"{name[: LONGEST_LABEL - 1]}…"


def _whiskers(estimates: list[Report]) -> list[list[float]]:
    return [[max(0, e["value"] - e["low"]) for e in estimates], [max(0, e["high"] - e["value"]) for e in estimates]]


def _grid(names: list[str], columns: list[str], cells: list[list[float | None]]) -> Axes:
    """Of win rates. A column past the `names` is in bold."""
    count = len(names)
    axes = _axes(2.6 + 0.46 * count, 1.5 + 0.36 * count)
    shades = [[float("nan") if cell is None else cell for cell in row] for row in cells]
    axes.pcolormesh(shades, cmap="RdBu", vmin=-0.15, vmax=1.15, edgecolors="white", linewidth=1.5)
    for y, row in enumerate(cells):
        for x, cell in enumerate(row):
            if cell is not None:
                color, weight = "white" if abs(cell - 0.5) > 0.38 else INK, "bold" if x == count else "normal"
                axes.text(x + 0.5, y + 0.5, f"{100 * cell:.0f}", ha="center", va="center", color=color, weight=weight)
    axes.xaxis.tick_top()
    ticks = [x + 0.5 for x in range(len(columns))]
    axes.set_xticks(ticks, list(map(_short, columns)), rotation=40, ha="left", rotation_mode="anchor")
    axes.set_yticks(ticks[:count], list(map(_short, names)))
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return axes


@_chart
def heat_map(result: Report) -> Axes:
    units = sorted(result["matchups"]["units"], key=lambda unit: -unit["win_rate"]["value"])
    names = [unit["name"] for unit in units]
    cells = [[*(unit["against"].get(foe["id"]) for foe in units), unit["win_rate"]["value"]] for unit in units]
    return _grid(names, [*names, "All"], cells)


@_chart
def stat_worth(result: Report) -> Axes:
    gains = [{key: 100 * value for key, value in row["gain"].items()} for row in result["stats"]]
    axes, places = _axes(7, 0.9 + 0.3 * len(gains)), range(len(gains))
    axes.barh(places, [gain["value"] for gain in gains], xerr=_whiskers(gains), color=BLUE, ecolor=INK)
    axes.set_yticks(places, [_short(row["name"]) for row in result["stats"]])
    axes.invert_yaxis()
    axes.set_xlabel("Points of win rate gained, with the 95% interval")
    axes.grid(axis="x")
    return axes


@_chart
def lengths(study: Report) -> Axes:
    axes, (rounds, counts) = _axes(5, 3.6), zip(*study["rounds"]["histogram"] or [(0, 1)], strict=True)
    width = 1 + (max(rounds) - min(rounds)) // 60
    edges = [edge - 0.5 for edge in range(min(rounds), max(rounds) + width + 1, width)]
    axes.hist(rounds, edges, weights=[count / sum(counts) for count in counts], color=BLUE, rwidth=0.88)
    axes.set(xlabel="Rounds", ylabel="Share of battles", title="Battle lengths")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(axis="y")
    return axes


@_chart
def usage(study: Report) -> Axes:
    uses: Counter[str] = Counter()
    damage: Counter[str] = Counter()
    for row in study["actions"]:
        uses.update({row["name"]: row["uses"]})
        damage.update({row["name"]: row["damage"]})
    axes, names = _axes(5, 3.6), [name for name, count in uses.most_common(MOST_BARS) if count]
    for shift, counts, color, label in ((-0.2, uses, BLUE, "of all uses"), (0.2, damage, ORANGE, "of all damage")):
        shares = [counts[name] / (counts.total() or 1) for name in names]
        axes.barh([place + shift for place in range(len(names))], shares, 0.4, color=color, label=label)
    axes.set_yticks(range(len(names)), list(map(_short, names)))
    axes.invert_yaxis()
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.set_title("The most used actions")
    axes.legend(loc="lower right")
    axes.grid(axis="x")
    return axes


@_chart
def difficulty(study: Report) -> Axes:
    rows, axes = study["encounters"], _axes(10, 4.2)
    for on_road, style, color in ((True, "o-", BLUE), (False, "s", ORANGE)):
        if shown := {x: row["loss_rate"] for x, row in enumerate(rows) if bool(row["step"]) == on_road}:
            rates, label = list(shown.values()), "along the road" if on_road else "off the road"
            values = [rate["value"] for rate in rates]
            axes.errorbar(list(shown), values, _whiskers(rates), fmt=style, color=color, elinewidth=0.8, label=label)
    if not all(row["step"] for row in rows):
        axes.legend(loc="upper left")
    axes.set_xticks(
        range(len(rows)), [_short(row["name"]) for row in rows], rotation=40, ha="right", rotation_mode="anchor"
    )
    axes.set(ylabel="Lost by those who reach it", title="Difficulty curve, with 95% intervals")
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(axis="y")
    return axes


def _bars(labels: list[str], values: list[float], colors: list[str], whiskers: list[list[float]] | None = None) -> Axes:
    axes, places = _axes(8, 0.9 + 0.26 * len(labels)), range(len(labels))
    axes.barh(places, values, xerr=whiskers, color=colors, error_kw={"ecolor": INK, "linewidth": 0.8})
    axes.set_yticks(places, list(map(_short, labels)))
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.axvline(0, color=INK, linewidth=0.8)
    axes.grid(axis="x")
    return axes


@_chart
def worth(result: Report) -> Axes:
    rows = tables.extremes(result["worth"], MOST_ROWS)
    blamed = {thing for found in result["findings"] if found["severity"] != "note" for thing in found["culprits"]}
    gains = [{key: 100 * value for key, value in row["worth"].items()} for row in rows]
    colors = [RED if row["id"] in blamed else PALE if row["how"] == "forced" else BLUE for row in rows]
    axes = _bars([row["name"] for row in rows], [gain["value"] for gain in gains], colors, _whiskers(gains))
    axes.set_xlabel("Points of win rate gained by using it, with the 95% interval")
    return axes


@_chart
def pairs(result: Report) -> Axes:
    rows = result["pairs"]
    names = list(dict.fromkeys(name for row in tables.extremes(rows, MOST_BARS) for name in row["names"]))[:MOST_BARS]
    rates = {frozenset(row["names"]): row["win_rate"]["value"] for row in rows}
    return _grid(names, names, [[rates.get(frozenset((first, second))) for second in names] for first in names])


@_chart
def money(study: Report) -> Axes:
    rows = tables.extremes(study["money"], MOST_ROWS // 2)
    amounts = [row["amount"] for row in rows]
    axes = _bars(list(map(tables.entry_name, rows)), amounts, [BLUE if amount > 0 else ORANGE for amount in amounts])
    axes.set(xlabel="Spent and gained in a run, on average", title="The flow of money")
    return axes


@_chart
def curve(result: Report) -> Axes:
    axes, values = _axes(8, 4), [row["value"] for row in result["tried"]]
    wins, low, high = ([row["win_rate"][key] for row in result["tried"]] for key in ("value", "low", "high"))
    axes.fill_between(values, low, high, color=PALE, alpha=0.6)
    axes.plot(values, wins, "o-", color=BLUE)
    if result["target"] is not None:
        axes.axhline(result["target"], color=ORANGE, linestyle="--", label="the target")
    axes.axvline(result["was"], color=INK, linestyle=":", label="as it was")
    axes.set(xlabel=result["key"], ylabel="Win rate, with the 95% interval", ylim=(-0.02, 1.02))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.legend()
    axes.grid(axis="y")
    return axes
