"""The charts of the HTML page, each as inline SVG. Words stay as text, so the browser can draw them in any script."""

import io
import math
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from itertools import chain
from typing import Any, TypeVar

import matplotlib
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from duelkit.lab.measures.statistics import Estimate, map_estimate
from duelkit.lab.report.formatting import both_ends, ledger_label
from duelkit.lab.report.schema import BalanceReport, BattleSummary, CampaignSummary, Curve, Outcomes, Worth

Data = TypeVar("Data")

_BLUE = "#3b6fb6"
_PALE_BLUE = "#a9c1e4"
_ORANGE = "#d9772b"
_RED = "#b8453c"
_INK = "#24283b"
_GREY = "#dfe2ec"
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "duelkit",  # so that the same result gives the same page
    "text.parse_math": False,  # a name in a pack may hold a dollar sign
    "font.size": 10,
    "text.color": _INK,
    "axes.edgecolor": _GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": _GREY,
    "legend.frameon": False,
}
_NO_METADATA = dict.fromkeys(("Date", "Creator", "Format", "Type"))
_NAMESPACE_ATTRIBUTE = re.compile(r' xmlns(:\w+)?="[^"]*"')

_MAX_LABEL_LENGTH = 26
_MAX_ACTIONS = 14
_MAX_TEAM_MATES = 14
_MAX_WORTH_BARS = 36
_MAX_MONEY_BARS = 18
_MAX_HISTOGRAM_BINS = 60
_DARK_CELL_DISTANCE = 0.38  # from an even win rate; a cell further out is dark enough to need white text


def _as_svg(draw: Callable[[Data], Axes]) -> Callable[[Data], Markup]:
    """Make a function that draws a chart return it as an `<svg>` element, in the page's style."""

    @wraps(draw)
    def render(data: Data) -> Markup:
        file = io.StringIO()
        # Matplotlib warns of glyphs that its own font lacks, but it is the browser that draws them.
        with matplotlib.rc_context(_STYLE), warnings.catch_warnings(action="ignore"):
            figure: Any = draw(data).figure
            figure.savefig(file, format="svg", metadata=_NO_METADATA)
        document = file.getvalue()
        element = document[document.index("<svg") :]
        return Markup(_NAMESPACE_ATTRIBUTE.sub("", element))

    return render


def _new_axes(*, width: float, height: float) -> Axes:
    """Empty axes, on a figure of this size in inches."""
    return Figure((width, height), layout="constrained").add_subplot()


def _labels(names: Iterable[str]) -> list[str]:
    """The names, with any that is too long for an axis cut short."""
    return [name if len(name) <= _MAX_LABEL_LENGTH else f"{name[: _MAX_LABEL_LENGTH - 1]}…" for name in names]


def _show_as_percentages(axis: Axis) -> None:
    axis.set_major_formatter(PercentFormatter(1, decimals=0))


def _in_points(estimate: Estimate) -> Estimate:
    """Turn an estimate of a share into percentage points."""
    return map_estimate(estimate, lambda share: 100 * share)


def _values(estimates: Iterable[Estimate]) -> list[float]:
    return [estimate["value"] for estimate in estimates]


def _error_bars(estimates: Sequence[Estimate]) -> list[list[float]]:
    """How far each interval reaches below its value, and how far above, as Matplotlib takes them."""
    below = [max(0, estimate["value"] - estimate["low"]) for estimate in estimates]
    above = [max(0, estimate["high"] - estimate["value"]) for estimate in estimates]
    return [below, above]


def _win_rate_grid(*, rows: list[str], columns: list[str], cells: list[list[float | None]]) -> Axes:
    """A heat map of win rates, in which None is blank. A column beyond the square holds totals, and is in bold."""
    size = len(rows)
    axes = _new_axes(width=2.6 + 0.46 * size, height=1.5 + 0.36 * size)
    shades = []
    for row in cells:
        shades.append([math.nan if win_rate is None else win_rate for win_rate in row])
    axes.pcolormesh(shades, cmap="RdBu", vmin=-0.15, vmax=1.15, edgecolors="white", linewidth=1.5)
    for y, row in enumerate(cells):
        for x, win_rate in enumerate(row):
            if win_rate is None:
                continue
            colour = "white" if abs(win_rate - 0.5) > _DARK_CELL_DISTANCE else _INK
            weight = "bold" if x == size else "normal"
            axes.text(x + 0.5, y + 0.5, f"{100 * win_rate:.0f}", ha="center", va="center", color=colour, weight=weight)

    cell_centres = [index + 0.5 for index in range(len(columns))]
    axes.xaxis.tick_top()
    axes.set_xticks(cell_centres, _labels(columns), rotation=40, ha="left", rotation_mode="anchor")
    axes.set_yticks(cell_centres[:size], _labels(rows))
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return axes


def _signed_bars(
    *, names: list[str], values: list[float], colours: list[str], error_bars: list[list[float]] | None = None
) -> Axes:
    """Horizontal bars that go either way from zero, with the first at the top."""
    axes = _new_axes(width=8, height=0.9 + 0.26 * len(names))
    positions = range(len(names))
    axes.barh(positions, values, xerr=error_bars, color=colours, error_kw={"ecolor": _INK, "linewidth": 0.8})
    axes.set_yticks(positions, _labels(names))
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.axvline(0, color=_INK, linewidth=0.8)
    axes.grid(axis="x")
    return axes


@_as_svg
def duel_matrix(result: BalanceReport) -> Axes:
    """Each unit's win rate in duels against each other, with the strongest first."""
    units = sorted(result["matchups"]["units"], key=lambda unit: -unit["win_rate"]["value"])
    names = [unit["name"] for unit in units]
    cells = []
    for unit in units:
        against_each = [unit["against"].get(foe["id"]) for foe in units]
        cells.append([*against_each, unit["win_rate"]["value"]])
    return _win_rate_grid(rows=names, columns=[*names, "All"], cells=cells)


@_as_svg
def stat_gains(result: BalanceReport) -> Axes:
    """The win rate that raising each stat adds."""
    gains = [_in_points(stat["gain"]) for stat in result["stats"]]
    axes = _new_axes(width=7, height=0.9 + 0.3 * len(gains))
    positions = range(len(gains))
    axes.barh(positions, _values(gains), xerr=_error_bars(gains), color=_BLUE, ecolor=_INK)
    axes.set_yticks(positions, _labels(stat["name"] for stat in result["stats"]))
    axes.invert_yaxis()
    axes.set_xlabel("Points of win rate gained, with the 95% interval")
    axes.grid(axis="x")
    return axes


@_as_svg
def battle_lengths(summary: Outcomes) -> Axes:
    """A histogram of how many rounds the battles took."""
    histogram = summary["rounds"]["histogram"] or [[0, 1]]  # a campaign may have no fights
    lengths, counts = zip(*histogram, strict=True)
    bin_width = 1 + (max(lengths) - min(lengths)) // _MAX_HISTOGRAM_BINS
    bin_edges = [length - 0.5 for length in range(min(lengths), max(lengths) + bin_width + 1, bin_width)]
    shares = [count / sum(counts) for count in counts]

    axes = _new_axes(width=5, height=3.6)
    axes.hist(lengths, bin_edges, weights=shares, color=_BLUE, rwidth=0.88)
    axes.set(xlabel="Rounds", ylabel="Share of battles", title="Battle lengths")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    _show_as_percentages(axes.yaxis)
    axes.grid(axis="y")
    return axes


@_as_svg
def action_usage(summary: BattleSummary) -> Axes:
    """The most used actions, each with its share of all uses and of all damage."""
    uses: Counter[str] = Counter()
    damage: dict[str, float] = {}
    for action in summary["actions"]:
        name = action["name"]
        uses[name] += action["uses"]
        damage[name] = damage.get(name, 0) + action["damage"]
    names = [name for name, count in uses.most_common(_MAX_ACTIONS) if count]
    use_shares = [uses[name] / uses.total() for name in names]
    total_damage = sum(damage.values()) or 1
    damage_shares = [damage[name] / total_damage for name in names]

    axes = _new_axes(width=5, height=3.6)
    positions = range(len(names))
    axes.barh([position - 0.2 for position in positions], use_shares, 0.4, color=_BLUE, label="of all uses")
    axes.barh([position + 0.2 for position in positions], damage_shares, 0.4, color=_ORANGE, label="of all damage")
    axes.set_yticks(positions, _labels(names))
    axes.invert_yaxis()
    _show_as_percentages(axes.xaxis)
    axes.set_title("The most used actions")
    axes.legend(loc="lower right")
    axes.grid(axis="x")
    return axes


@_as_svg
def difficulty_curve(summary: CampaignSummary) -> Axes:
    """The loss rate of each of a campaign's fights. A line joins those along the road, and the rest stand alone."""
    encounters = summary["encounters"]
    on_road = [position for position, encounter in enumerate(encounters) if encounter["step"]]
    off_road = [position for position, encounter in enumerate(encounters) if not encounter["step"]]
    axes = _new_axes(width=10, height=4.2)

    def plot(positions: list[int], *, style: str, colour: str, label: str) -> None:
        rates = [encounters[position]["loss_rate"] for position in positions]
        error_bars = _error_bars(rates)
        axes.errorbar(positions, _values(rates), error_bars, fmt=style, color=colour, elinewidth=0.8, label=label)

    if on_road:
        plot(on_road, style="o-", colour=_BLUE, label="along the road")
    if off_road:
        plot(off_road, style="s", colour=_ORANGE, label="off the road")
        axes.legend(loc="upper left")
    names = _labels(encounter["name"] for encounter in encounters)
    axes.set_xticks(range(len(encounters)), names, rotation=40, ha="right", rotation_mode="anchor")
    axes.set(ylabel="Lost by those who reach it", title="Difficulty curve, with 95% intervals")
    _show_as_percentages(axes.yaxis)
    axes.grid(axis="y")
    return axes


@_as_svg
def worth(result: BalanceReport) -> Axes:
    """The win rate that each action or thing adds. Red marks what a finding blames, and pale what had to be forced."""
    blamed: set[str] = set()
    for finding in result["findings"]:
        if finding["severity"] != "note":
            blamed.update(finding["culprits"])

    def colour_of(entry: Worth) -> str:
        if entry["id"] in blamed:
            return _RED
        return _PALE_BLUE if entry["how"] == "forced" else _BLUE

    entries = both_ends(result["worth"], _MAX_WORTH_BARS)
    gains = [_in_points(entry["worth"]) for entry in entries]
    axes = _signed_bars(
        names=[entry["name"] for entry in entries],
        values=_values(gains),
        colours=[colour_of(entry) for entry in entries],
        error_bars=_error_bars(gains),
    )
    axes.set_xlabel("Points of win rate gained by using it, with the 95% interval")
    return axes


@_as_svg
def pair_matrix(result: BalanceReport) -> Axes:
    """The win rate of each two team-mates, among the units of the best and the worst pairs."""
    extreme_pairs = both_ends(result["pairs"], _MAX_TEAM_MATES)
    members = chain.from_iterable(pair["names"] for pair in extreme_pairs)
    names = list(dict.fromkeys(members))[:_MAX_TEAM_MATES]
    win_rates = {frozenset(pair["names"]): pair["win_rate"]["value"] for pair in result["pairs"]}
    cells = []
    for first in names:
        cells.append([win_rates.get(frozenset((first, second))) for second in names])
    return _win_rate_grid(rows=names, columns=names, cells=cells)


@_as_svg
def money_flow(summary: CampaignSummary) -> Axes:
    """A run's greatest sources of money, and its greatest expenses."""
    entries = both_ends(summary["money"], _MAX_MONEY_BARS)
    amounts = [entry["amount"] for entry in entries]
    axes = _signed_bars(
        names=[ledger_label(entry) for entry in entries],
        values=amounts,
        colours=[_BLUE if amount > 0 else _ORANGE for amount in amounts],
    )
    axes.set(xlabel="Spent and gained in a run, on average", title="The flow of money")
    return axes


@_as_svg
def tuning_curve(result: Curve) -> Axes:
    """The win rate at each value that was tried, with lines at the number's old value and at any target."""
    values = [point["value"] for point in result["tried"]]
    win_rates = [point["win_rate"] for point in result["tried"]]
    lows = [win_rate["low"] for win_rate in win_rates]
    highs = [win_rate["high"] for win_rate in win_rates]

    axes = _new_axes(width=8, height=4)
    axes.fill_between(values, lows, highs, color=_PALE_BLUE, alpha=0.6)
    axes.plot(values, _values(win_rates), "o-", color=_BLUE)
    if result["target"] is not None:
        axes.axhline(result["target"], color=_ORANGE, linestyle="--", label="the target")
    axes.axvline(result["was"], color=_INK, linestyle=":", label="as it was")
    axes.set(xlabel=result["key"], ylabel="Win rate, with the 95% interval", ylim=(-0.02, 1.02))
    _show_as_percentages(axes.yaxis)
    axes.legend()
    axes.grid(axis="y")
    return axes
