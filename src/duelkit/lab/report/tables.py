"""The lab's results as tables and one-line summaries, worded the same for the terminal and the page."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from duelkit.lab.measures.statistics import Estimate, map_estimate
from duelkit.lab.report.formatting import (
    both_ends,
    format_share,
    format_target_measurement,
    format_target_range,
    ledger_label,
)
from duelkit.lab.report.schema import (
    ActionSummary,
    AgentRating,
    BattleSummary,
    CampaignSummary,
    CurvePoint,
    DuelMatrix,
    EncounterSummary,
    LedgerEntry,
    Lengths,
    NotableSeed,
    PairResult,
    Report,
    StatGain,
    StatusSummary,
    TargetResult,
    UnitSummary,
    Worth,
)
from duelkit.support.shell_words import quote_command
from duelkit.support.wording import format_count

_FULL_BAR = 40  # characters, for a win rate of 100%


class TextTable(NamedTuple):
    """A table of text, ready to show. One with no rows is left out."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1  # how many of the first columns hold text; the rest hold numbers

    def is_numeric(self, column: int) -> bool:
        """Whether a column holds numbers, and so is aligned to the right."""
        return column >= self.text_columns


def format_rate(estimate: Estimate) -> str:
    """A rate in words, such as "61.2% (95% interval 58.1% to 64.2%)"."""
    return f"{estimate['value']:.1%} (95% interval {estimate['low']:.1%} to {estimate['high']:.1%})"


def format_points(estimate: Estimate) -> str:
    """A change in a rate as percentage points, such as "+10.0 (+3.8 to +16.0)"."""
    change = map_estimate(estimate, lambda share: 100 * share)
    return f"{change['value']:+.1f} ({change['low']:+.1f} to {change['high']:+.1f})"


def _title_with_count(title: str, *, shown: int, total: int) -> str:
    return f"{title} ({shown} of {total})" if shown < total else title


# The result of `simulate`, which `balance` also holds for each scenario and for the campaign.


def overview(result: Report) -> TextTable:
    """The headline figures of some battles or playthroughs."""
    return _campaign_overview(result) if "encounters" in result else _battles_overview(result)


def _describe_lengths(rounds: Lengths) -> str:
    median = format_count(rounds["median"], "round")
    return f"{median} at the median, mostly {rounds['p10']} to {rounds['p90']}, {rounds['max']} at most"


def _campaign_overview(result: Report) -> TextTable:
    rows = [
        ("Finished", format_rate(result["win_rate"])),
        ("Fights", _describe_lengths(result["rounds"]) if result["encounters"] else "none"),
    ]
    if result["story_endings"]:
        endings = [f"{ending} {count:,}" for ending, count in result["story_endings"].items()]
        rows.append(("Endings", ", ".join(endings)))
    title = f"Campaign: {result['games']:,} playthroughs, played by {', '.join(result['agents'])}"
    return TextTable(title, header=(), rows=rows)


def _battles_overview(result: Report) -> TextTable:
    first_wins, second_wins = result["wins"]
    rows = [
        ("Win rate", f"{format_rate(result['win_rate'])} for {result['sides'][0]}"),
        ("Wins", f"{first_wins:,} to {second_wins:,}, with {result['draws']:,} drawn"),
        ("Length", _describe_lengths(result["rounds"])),
    ]
    if result["first_mover_win_rate"]:
        rows.append(("First mover", f"wins {format_rate(result['first_mover_win_rate'])}"))
    title = f"{result['scenario']}: {result['games']:,} battles, played by {', '.join(result['agents'])}"
    return TextTable(title, header=(), rows=rows)


def units(result: Report) -> TextTable:
    """What each unit did in some battles, grouped by side, with those that dealt the most damage first."""
    summaries: list[UnitSummary] = result["units"]
    rows = [
        (
            result["sides"][unit["side"]],
            unit["name"],
            f"{unit['turns']:,}",
            format_share(unit["win_rate"]["value"]),
            format_share(unit["damage_share"]),
            format_share(unit["miss_rate"]),
            format_share(unit["critical_rate"]),
        )
        for unit in sorted(summaries, key=lambda unit: (unit["side"], -unit["damage_share"]))
    ]
    return TextTable("Units", ("Side", "Unit", "Turns", "Wins", "Damage", "Misses", "Crits"), rows, text_columns=2)


def actions(result: Report, limit: int | None = None) -> TextTable:
    """What each action did in some battles. A limit keeps only that many of each side's most used."""
    summaries: list[ActionSummary] = result["actions"]
    shown: list[ActionSummary] = []
    for side in range(len(result["sides"])):
        of_side = [action for action in summaries if action["side"] == side]
        most_used = sorted(of_side, key=lambda action: -action["uses"])[:limit]
        shown += sorted(most_used, key=lambda action: action["unit"])

    unit_names = {unit["id"]: unit["name"] for unit in result["units"]}
    rows = [
        (
            result["sides"][action["side"]],
            unit_names.get(action["unit"], action["unit"]),
            action["name"],
            format_share(action["use_share"]),
            format_share(action["damage_share"]),
            format_share(action["miss_rate"]),
            format_share(action["critical_rate"]),
        )
        for action in shown
    ]
    left_out = len(summaries) - len(shown)
    title = f"Actions (the most used; --json and --html have {left_out} more)" if left_out else "Actions"
    return TextTable(
        title, ("Side", "Unit", "Action", "Turns", "Direct damage", "Misses", "Crits"), rows, text_columns=3
    )


def statuses(result: Report) -> TextTable:
    """What each status did in an average battle, with those that were in play longest first."""
    summaries: list[StatusSummary] = result["statuses"]
    rows = [
        (
            status["name"],
            f"{status['applied'] / result['games']:.2f}",
            format_share(status["uptime"]),
            f"{status['damage'] / result['games']:.1f}",
        )
        for status in sorted(summaries, key=lambda status: -status["uptime"])
    ]
    return TextTable("Statuses", ("Status", "Gained a battle", "Uptime", "Damage a battle"), rows)


def notable_battles(result: Report, pack: str, allow_code: bool) -> list[tuple[str, str]]:
    """A description of each notable battle, and the command that shows it. `pack` is as a command would name it."""
    seeds: dict[str, NotableSeed | None] = result["seeds"]
    battles = []
    for record, battle in seeds.items():
        if battle is None:
            continue
        description = f"{record.replace('_', ' ').capitalize()}: {format_count(battle['rounds'], 'round')}"
        if "deficit" in battle:
            winner = result["sides"][battle["winner"]]
            description += f", won by {winner} from {battle['deficit']:.0%} of full health behind"
        options = ["--seed", str(battle["seed"]), "--agents", ",".join(result["agents"])]
        if allow_code:
            options.append("--allow-code")
        battles.append((description, quote_command("duelkit", "battle", pack, *result["arguments"], *options)))
    return battles


def encounters(result: Report) -> TextTable:
    """How each of a campaign's fights went."""
    summaries: list[EncounterSummary] = result["encounters"]
    rows = [
        (
            encounter["name"],
            f"{encounter['fought']:,}",
            f"{encounter['lost']:,}",
            format_share(encounter["loss_rate"]["value"]),
            f"{encounter['mean_level']:.1f}",
            f"{encounter['mean_rounds']:.1f}",
        )
        for encounter in summaries
    ]
    return TextTable("Encounters", ("Encounter", "Fought", "Lost", "Share", "Level", "Rounds"), rows)


def money(result: Report, limit: int | None = None) -> TextTable:
    """Where a run's money comes from and goes. A limit keeps only the greatest gains and expenses."""
    ledger: list[LedgerEntry] = result["money"]
    rows = [(ledger_label(entry), f"{entry['amount']:+,.1f}") for entry in both_ends(ledger, limit)]
    return TextTable("Money gained and spent in a run, on average", ("From, or for", "Amount"), rows)


# The result of `balance`.


def describe_findings(result: Report) -> str:
    """How many findings need fixing, such as "1 severe and 2 minor to fix"."""
    counts = Counter(finding["severity"] for finding in result["findings"])
    parts = [f"{counts[severity]} {severity}" for severity in ("severe", "minor") if counts[severity]]
    return f"{' and '.join(parts)} to fix" if parts else "nothing to fix in what was tested"


def describe_targets(result: Report) -> str:
    """How the pack's targets fared, as a sentence that counts those that are met, missed and unclear."""
    counts = Counter(target["status"] for target in result["targets"])
    if not counts:
        return "no targets are set. Add some under [targets] to have them checked."
    parts = [f"{counts['met']} of {format_count(counts.total(), 'target')} met"]
    parts += [f"{counts[status]} {status}" for status in ("missed", "unclear") if counts[status]]
    return ", ".join(parts) + "."


def targets(result: Report) -> TextTable:
    """Each of the pack's targets, beside what was measured."""
    target_results: list[TargetResult] = result["targets"]
    rows = [
        (target["name"], target["status"], format_target_range(target), format_target_measurement(target))
        for target in target_results
    ]
    return TextTable("Targets", ("Target", "Status", "Range", "Measured (95% interval)"), rows, text_columns=2)


def stats(result: Report) -> TextTable:
    """The win rate that raising each stat adds."""
    gains: list[StatGain] = result["stats"]
    rows = [(stat["name"], format_points(stat["gain"])) for stat in gains]
    header = ("Stat", "Points of win rate (95% interval)")
    return TextTable("What a tenth more of a stat is worth in a duel", header, rows)


def matchups(result: Report) -> TextTable:
    """Each unit's win rate in duels against each other. Units are numbered, to keep the columns narrow."""
    matrix: DuelMatrix = result["matchups"]
    rows = []
    for number, unit in enumerate(matrix["units"], start=1):
        win_rates = [unit["against"].get(foe["id"]) for foe in matrix["units"]]
        win_rates.append(unit["win_rate"]["value"])
        cells = ["-" if win_rate is None else f"{100 * win_rate:.0f}" for win_rate in win_rates]
        rows.append((f"{number} {unit['name']}", *cells))
    numbers = [str(number) for number in range(1, len(rows) + 1)]
    return TextTable(_matchups_title(matrix), ("", *numbers, "all"), rows if len(rows) > 1 else [])


def _matchups_title(matrix: DuelMatrix) -> str:
    """A title that says how many duels the matrix rests on, how precise it is, and what it leaves out."""
    title = f"Matchups: the row's wins in percent, over {matrix['duels_each']} duels each"
    widest_interval = 0.0
    for unit in matrix["units"]:
        for interval in unit["intervals"].values():
            widest_interval = max(widest_interval, interval["high"] - interval["low"])
    if widest_interval:
        half_width = widest_interval / 2
        title += f", to within {100 * half_width:.0f} points"
    if matrix["units_left_out"]:
        title += f" (leaving out {format_count(matrix['units_left_out'], 'more unit')})"
    return title


def standings(result: Report, limit: int = 10) -> TextTable:
    """This many of the best units in duels, and of the worst. It is empty unless the matrix leaves some units out."""
    matrix: DuelMatrix = result["matchups"]
    ranked = matrix["ratings"] if matrix["units_left_out"] else []
    rows = [
        (str(rank), unit["name"], str(unit["duels"]), format_rate(unit["win_rate"]))
        for rank, unit in enumerate(ranked, start=1)
        if rank <= limit or rank > len(ranked) - limit
    ]
    title = f"The best and worst of {len(ranked):,} units, in duels with their peers"
    return TextTable(title, ("Rank", "Unit", "Duels", "Wins"), rows, text_columns=2)


def scenarios(result: Report) -> TextTable:
    """A line for each scenario, and one for the campaign."""
    rows = [_scenario_row(summary["scenario"], summary) for summary in result["scenarios"]]
    if result["campaign"]:
        rows.append(_scenario_row("the campaign", result["campaign"]))
    header = ("Scenario", "Played by", "Games", "First side wins", "Draws", "Rounds")
    return TextTable("Scenarios", header, rows, text_columns=2)


def _scenario_row(name: str, summary: BattleSummary | CampaignSummary) -> tuple[str, ...]:
    win_rate = summary["win_rate"]
    return (
        name,
        ", ".join(summary["agents"]),
        f"{summary['games']:,}",
        f"{win_rate['value']:.0%} ({win_rate['low']:.0%} to {win_rate['high']:.0%})",
        format_share(summary["draws"] / max(1, summary["games"])),
        str(summary["rounds"]["median"]),
    )


def worth(result: Report, limit: int | None = None) -> TextTable:
    """The win rate that each action or thing adds. A limit keeps only the best and the worst."""
    entries: list[Worth] = result["worth"]
    rows = [
        (entry["name"], f"{entry['how']} in {entry['where']}", format_points(entry["worth"]))
        for entry in both_ends(entries, limit)
    ]
    title = _title_with_count("What each is worth", shown=len(rows), total=len(entries))
    header = ("Action or thing", "How it was tried", "Points of win rate (95% interval)")
    return TextTable(title, header, rows, text_columns=2)


def pairs(result: Report, limit: int | None = None) -> TextTable:
    """The win rate of each pair of team-mates. A limit keeps only the best and the worst."""
    entries: list[PairResult] = result["pairs"]
    rows = [
        (" and ".join(pair["names"]), pair["agent"], format_rate(pair["win_rate"]))
        for pair in both_ends(entries, limit)
    ]
    title = _title_with_count("Pairs", shown=len(rows), total=len(entries))
    return TextTable(title, ("Team-mates", "Played by", "Wins"), rows, text_columns=2)


# The results of `tournament` and `tune`.


def ratings(result: Report) -> TextTable:
    """Each agent's Elo rating in a tournament, and its score against each other."""
    agent_ratings: list[AgentRating] = result["ratings"]
    agents = [rating["agent"] for rating in agent_ratings]
    rows = []
    for rating in agent_ratings:
        elo = f"{rating['value']:+.0f} ({rating['low']:+.0f} to {rating['high']:+.0f})"
        scores = {foe: f"{score['value']:.0%}" for foe, score in rating["against"].items()}
        rows.append((rating["agent"], elo, *(scores.get(foe, "-") for foe in agents)))
    title = f"{result['scenario']}: {result['games']:,} battles, and each agent's score against the others"
    return TextTable(title, ("Agent", "Elo (95% interval)", *agents), rows)


def tried(result: Report) -> TextTable:
    """The win rate at each value that `tune` tried, with bars that together draw the curve."""
    curve: list[CurvePoint] = result["tried"]
    rows = []
    for point in curve:
        win_rate = point["win_rate"]["value"]
        rows.append((f"{point['value']:g}", f"{win_rate:6.1%}", "#" * round(_FULL_BAR * win_rate)))
    title = f"{result['key']} is {result['was']:g}. In {result['scenario']}:"
    return TextTable(title, ("Value", "Win rate", ""), rows, text_columns=3)
