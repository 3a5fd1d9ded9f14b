"""Results in words and tables, the same for the terminal and the page."""

from collections.abc import Sequence
from typing import NamedTuple

from duelkit.lab.measures.statistics import Estimate
from duelkit.lab.report.summaries import Report
from duelkit.packs.targets import is_a_rate
from duelkit.support.shell_words import command_line
from duelkit.support.wording import counted

_BAR = 40  # characters, for a win rate of 100%
_ENTRIES = {
    "start": "At the start",
    "fights": "Fights",
    "place": "{}",
    "buy": "Buying {}",
    "sell": "Selling {}",
    "use": "Using {}",
}


class Listing(NamedTuple):
    """The columns after the first `words` hold numbers."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    words: int = 1


def rate(estimate: Estimate) -> str:
    return f"{estimate['value']:.1%} (95% interval {estimate['low']:.1%} to {estimate['high']:.1%})"


def points(estimate: Estimate) -> str:
    return "{value:+.1f} ({low:+.1f} to {high:+.1f})".format_map({key: 100 * n for key, n in estimate.items()})


def shown(row: Report, value: float) -> str:
    return f"{value:.1%}".replace(".0%", "%") if is_a_rate(row["measure"]) else f"{value:.4g}"


def wanted(row: Report) -> str:
    if row["min"] is None or row["max"] is None:
        return f"at most {shown(row, row['max'])}" if row["min"] is None else f"at least {shown(row, row['min'])}"
    return f"{shown(row, row['min'])} to {shown(row, row['max'])}"


def measured(row: Report) -> str:
    if not row["games"]:
        return "never reached"
    return "{value} ({low} to {high})".format_map({key: shown(row, n) for key, n in row["measured"].items()})


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.005 else "<1%" if share else "-"


def overview(result: Report) -> Listing:
    rounds, played = result["rounds"], f"played by {', '.join(result['agents'])}"
    spread = f"mostly {rounds['p10']} to {rounds['p90']}, {rounds['max']} at most"
    length = f"{counted(rounds['median'], 'round')} at the median, {spread}"
    if "encounters" in result:
        rows = [("Finished", rate(result["win_rate"])), ("Fights", length if result["encounters"] else "none")]
        if endings := result["story_endings"]:
            rows.append(("Endings", ", ".join(f"{name} {count:,}" for name, count in endings.items())))
        return Listing(f"Campaign: {result['games']:,} playthroughs, {played}", (), rows)
    rows = [
        ("Win rate", f"{rate(result['win_rate'])} for {result['sides'][0]}"),
        ("Wins", f"{result['wins'][0]:,} to {result['wins'][1]:,}, with {result['draws']:,} drawn"),
        ("Length", length),
    ]
    if result["first_mover_win_rate"]:
        rows.append(("First mover", f"wins {rate(result['first_mover_win_rate'])}"))
    return Listing(f"{result['scenario']}: {result['games']:,} battles, {played}", (), rows)


def units(result: Report) -> Listing:
    shares = ("damage_share", "miss_rate", "critical_rate")
    rows = [
        (
            result["sides"][row["side"]],
            row["name"],
            f"{row['turns']:,}",
            _percent(row["win_rate"]["value"]),
            *(_percent(row[key]) for key in shares),
        )
        for row in sorted(result["units"], key=lambda row: (row["side"], -row["damage_share"]))
    ]
    return Listing("Units", ("Side", "Unit", "Turns", "Wins", "Damage", "Misses", "Crits"), rows, 2)


def actions(result: Report, most: int | None = None) -> Listing:
    """With `most`, only that many of each side's most used."""
    names, rows = {row["id"]: row["name"] for row in result["units"]}, []
    for side, side_name in enumerate(result["sides"]):
        ranked = sorted((row for row in result["actions"] if row["side"] == side), key=lambda row: -row["uses"])
        for row in sorted(ranked[:most], key=lambda row: row["unit"]):
            shares = (_percent(row[key]) for key in ("use_share", "damage_share", "miss_rate", "critical_rate"))
            rows.append((side_name, names.get(row["unit"], row["unit"]), row["name"], *shares))
    left_out = len(result["actions"]) - len(rows)
    title = f"Actions (the most used; --json and --html have {left_out} more)" if left_out else "Actions"
    return Listing(title, ("Side", "Unit", "Action", "Turns", "Direct damage", "Misses", "Crits"), rows, 3)


def statuses(result: Report) -> Listing:
    rows = [
        (
            row["name"],
            f"{row['applied'] / result['games']:.2f}",
            _percent(row["uptime"]),
            f"{row['damage'] / result['games']:.1f}",
        )
        for row in sorted(result["statuses"], key=lambda row: -row["uptime"])
    ]
    return Listing("Statuses", ("Status", "Gained a battle", "Uptime", "Damage a battle"), rows)


def watch_command(result: Report, pack: str, seed: int, allow_code: bool) -> str:
    words = [
        "duelkit",
        "battle",
        pack,
        *result["arguments"],
        "--seed",
        str(seed),
        "--agents",
        ",".join(result["agents"]),
    ]
    return command_line(*words, *(["--allow-code"] if allow_code else []))


def worth_watching(result: Report, pack: str, allow_code: bool) -> list[tuple[str, str]]:
    """A description and a command for each."""
    found = []
    for name, battle in result["seeds"].items():
        if battle:
            what = f"{name.replace('_', ' ').capitalize()}: {counted(battle['rounds'], 'round')}"
            if "deficit" in battle:
                what += (
                    f", won by {result['sides'][battle['winner']]} from {battle['deficit']:.0%} of full health behind"
                )
            found.append((what, watch_command(result, pack, battle["seed"], allow_code)))
    return found


def encounters(result: Report) -> Listing:
    rows = [
        (
            row["name"],
            f"{row['fought']:,}",
            f"{row['lost']:,}",
            _percent(row["loss_rate"]["value"]),
            f"{row['mean_level']:.1f}",
            f"{row['mean_rounds']:.1f}",
        )
        for row in result["encounters"]
    ]
    return Listing("Encounters", ("Encounter", "Fought", "Lost", "Share", "Level", "Rounds"), rows)


def flaws(result: Report) -> str:
    grades = [finding["severity"] for finding in result["findings"]]
    found = [f"{grades.count(grade)} {grade}" for grade in ("severe", "minor") if grade in grades]
    return f"{' and '.join(found)} to fix" if found else "nothing to fix in what was tested"


def verdict(result: Report) -> str:
    count, statuses = len(result["targets"]), [row["status"] for row in result["targets"]]
    if not count:
        return "no targets are set. Add some under [targets] to have them checked."
    others = [f"{statuses.count(status)} {status}" for status in ("missed", "unclear") if status in statuses]
    return ", ".join([f"{statuses.count('met')} of {counted(count, 'target')} met", *others]) + "."


def targets(result: Report) -> Listing:
    rows = [(row["name"], row["status"], wanted(row), measured(row)) for row in result["targets"]]
    return Listing("Targets", ("Target", "Status", "Range", "Measured (95% interval)"), rows, 2)


def stats(result: Report) -> Listing:
    rows = [(row["name"], points(row["gain"])) for row in result["stats"]]
    return Listing(
        "What a tenth more of a stat is worth in a duel", ("Stat", "Points of win rate (95% interval)"), rows
    )


def matchups(result: Report) -> Listing:
    matrix, rows = result["matchups"], []
    for number, unit in enumerate(matrix["units"], start=1):
        wins = [*(unit["against"].get(foe["id"]) for foe in matrix["units"]), unit["win_rate"]["value"]]
        rows.append((f"{number} {unit['name']}", *("-" if won is None else f"{100 * won:.0f}" for won in wins)))
    title = f"Matchups: the row's wins in percent, over {matrix['duels_each']} duels each"
    if widest := max((c["high"] - c["low"] for u in matrix["units"] for c in u["intervals"].values()), default=0):
        title += f", to within {50 * widest:.0f} points"
    if matrix["units_left_out"]:
        title += f" (leaving out {counted(matrix['units_left_out'], 'more unit')})"
    return Listing(title, ("", *map(str, range(1, len(rows) + 1)), "all"), rows if len(rows) > 1 else [])


def standings(result: Report, most: int = 10) -> Listing:
    """Of a pack with more units than the matrix holds: both ends of the table."""
    ratings = result["matchups"]["ratings"] if result["matchups"]["units_left_out"] else []
    ranks = [rank for rank in range(len(ratings)) if rank < most or rank >= len(ratings) - most]
    rows = [
        (f"{rank + 1}", ratings[rank]["name"], f"{ratings[rank]['duels']}", rate(ratings[rank]["win_rate"]))
        for rank in ranks
    ]
    title = f"The best and worst of {len(ratings):,} units, in duels with their peers"
    return Listing(title, ("Rank", "Unit", "Duels", "Wins"), rows, 2)


def scenarios(result: Report) -> Listing:
    """A line each."""
    rows = []
    for study in filter(None, (*result["scenarios"], result["campaign"])):
        wins, drawn = study["win_rate"], _percent(study["draws"] / max(1, study["games"]))
        won = f"{wins['value']:.0%} ({wins['low']:.0%} to {wins['high']:.0%})"
        played = (study.get("scenario", "the campaign"), ", ".join(study["agents"]), f"{study['games']:,}")
        rows.append((*played, won, drawn, f"{study['rounds']['median']}"))
    return Listing("Scenarios", ("Scenario", "Played by", "Games", "First side wins", "Draws", "Rounds"), rows, 2)


def extremes(rows: Sequence[Report], most: int | None) -> Sequence[Report]:
    """Both ends of a sorted list."""
    return rows if most is None or len(rows) <= most else [*rows[: most - most // 3], *rows[-(most // 3) :]]


def worth(result: Report, most: int | None = None) -> Listing:
    shown = extremes(result["worth"], most)
    rows = [(row["name"], f"{row['how']} in {row['where']}", points(row["worth"])) for row in shown]
    title = "What each is worth" + (
        f" ({len(rows)} of {len(result['worth'])})" if len(rows) < len(result["worth"]) else ""
    )
    return Listing(title, ("Action or thing", "How it was tried", "Points of win rate (95% interval)"), rows, 2)


def pairs(result: Report, most: int | None = None) -> Listing:
    rows = [
        (" and ".join(row["names"]), row["agent"], rate(row["win_rate"])) for row in extremes(result["pairs"], most)
    ]
    title = "Pairs" + (f" ({len(rows)} of {len(result['pairs'])})" if len(rows) < len(result["pairs"]) else "")
    return Listing(title, ("Team-mates", "Played by", "Wins"), rows, 2)


def entry_name(row: Report) -> str:
    return _ENTRIES[row["how"]].format(row["name"])


def money(study: Report, most: int | None = None) -> Listing:
    rows = [(entry_name(row), f"{row['amount']:+,.1f}") for row in extremes(study["money"], most)]
    return Listing("Money gained and spent in a run, on average", ("From, or for", "Amount"), rows)


def ratings(result: Report) -> Listing:
    agents = [row["agent"] for row in result["ratings"]]
    rows = [
        (
            row["agent"],
            f"{row['value']:+.0f} ({row['low']:+.0f} to {row['high']:+.0f})",
            *(f"{row['against'][foe]['value']:.0%}" if foe in row["against"] else "-" for foe in agents),
        )
        for row in result["ratings"]
    ]
    title = f"{result['scenario']}: {result['games']:,} battles, and each agent's score against the others"
    return Listing(title, ("Agent", "Elo (95% interval)", *agents), rows)


def tried(result: Report) -> Listing:
    """With a bar for each win rate, which together draw the curve."""
    rows = [
        (f"{row['value']:g}", f"{row['win_rate']['value']:6.1%}", "#" * round(_BAR * row["win_rate"]["value"]))
        for row in result["tried"]
    ]
    return Listing(
        f"{result['key']} is {result['was']:g}. In {result['scenario']}:", ("Value", "Win rate", ""), rows, 3
    )
