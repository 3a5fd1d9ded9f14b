"""What plain play shows with no experiment, and so `simulate` reports too. Thresholds take a 99.9% interval."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from duelkit.lab.audit.findings import Severity, command, finding, run_command
from duelkit.lab.measures.statistics import Z_SURE, by_battles, wilson
from duelkit.lab.measures.tally import Tally
from duelkit.lab.report.summaries import Report, first_mover
from duelkit.lab.running.jobs import NO_WINNER, BattleJob, RunJob
from duelkit.packs import Pack

FIRST_MOVE, FIRST_MOVE_DECIDES = 0.6, 0.75
RARELY = 0.05
SPIKE, LAST_SPIKE = 0.25, 0.5  # above the deadliest fight before it; the last fight is meant to be hard
WALL = 0.9  # of those who reach it


def _over(threshold: float, successes: float, trials: int) -> bool:
    return wilson(successes, trials, Z_SURE)["low"] > threshold


def is_rare(successes: int, trials: int, battles: int) -> bool:
    return successes < RARELY * trials and by_battles(successes, trials, battles, Z_SURE)["high"] < 3 * RARELY


def again(job: BattleJob, games: int) -> str:
    words = ("--agents", ",".join(job.agents), "--seed", str(job.seed), "-n", str(max(1, games)))
    return command(job.pack, "simulate", *job.venue.words, *words)


def by_subject(tallies: Iterable[Tally], table: str) -> Counter[tuple[str, str]]:
    """Counts by unit or by action, whatever the side."""
    total: Counter[tuple[str, str]] = Counter()
    for tally in tallies:
        for key, count in tally.under(table).items():
            total[key[-2:]] += count
    return total


def untouchable(pack: Pack, tally: Tally, where: str, reproduce: Callable[[str], str]) -> Iterator[Report]:
    counts = by_subject([tally], "unit")
    for unit in dict.fromkeys(unit for unit, _ in counts):
        if is_rare(*(seen := (counts[unit, "hurt"], counts[unit, "attacked"], counts[unit, "battles"]))):
            message = (
                f"Nobody can hit {pack.units[unit].name} {where}: {seen[0]:,} of {seen[1]:,} attacks did any damage."
            )
            yield finding("unhittable", "severe", [unit], message, by_battles(*seen), reproduce(unit))


def first_move(job: BattleJob, tally: Tally) -> Iterator[Report]:
    """Only where the first move is drawn, or both teams are the same, does its winning say anything about it."""
    setup = job.scenario
    drawn = (setup.first or job.pack.rules.ruleset.first) == "random"
    mirrored = setup.sides[0].team == setup.sides[1].team and len(set(job.agents)) == 1
    wins, decided = first_mover(tally)
    if setup.has_first_mover(job.pack.rules.book) and (drawn or mirrored) and _over(FIRST_MOVE, wins, decided):
        message = f"Going first decides too much in {setup.name}: the first mover wins {wins / decided:.0%} of battles."
        severity: Severity = "severe" if _over(FIRST_MOVE_DECIDES, wins, decided) else "minor"
        yield finding(
            "first_move_advantage", severity, [setup.id], message, wilson(wins, decided), again(job, tally.games)
        )


def _teamwork(job: BattleJob, tally: Tally) -> Iterator[Report]:
    """A party may be meant to have one striker, and greedy may have no use for a helper; so these are notes."""
    party = job.scenario.sides[0]
    if party.slot_count < len(party.team) or len(set(job.agents[: len(party.agents)])) > 1:
        return
    counts, watch = tally.under("unit", 0), again(job, tally.games)
    dealt = sum(count for (_, what), count in counts.items() if what == "damage") or 1
    for unit in (unit for unit, what in counts if what == "turns"):
        battles, name = tally["unit", 0, unit, "battles"], job.pack.units[unit].name
        part = f"{tally['unit', 0, unit, 'damage'] / dealt:.0%} of the party's damage in {job.scenario.name}"
        if _over(0.5, carried := tally["unit", 0, unit, "carried"], battles):
            message = f"{name} carries the party: it deals {part}."
            yield finding("dominant_unit", "note", [unit], message, wilson(carried, battles), watch)
        elif _over(0.75, idled := tally["unit", 0, unit, "idled"], battles):
            message = f"{name} adds little as {job.agents[0]} plays it: it deals {part}, and helps in no other way."
            yield finding("useless_unit", "note", [unit], message, wilson(idled, battles), watch)


def _stall_severity(stalled: int, games: int) -> Severity:
    return "severe" if _over(RARELY, stalled, games) else "minor" if stalled > 0.01 * games else "note"


def in_scenario(job: BattleJob, tally: Tally) -> list[Report]:
    setup, found, watch = job.scenario, [], again(job, tally.games)
    if capped := tally["reason", "round_cap"]:
        cap, rate = job.pack.rules.ruleset.round_cap, wilson(capped, tally.games)
        message = (
            f"{capped:,} of {tally.games:,} battles of {setup.name} were stalemates, still going after {cap:,} rounds."
        )
        found.append(finding("stalemate", _stall_severity(capped, tally.games), [setup.id], message, rate, watch))
    unhittable = untouchable(job.pack, tally, f"in {setup.name}", lambda unit: watch)
    return [*found, *unhittable, *first_move(job, tally), *_teamwork(job, tally)]


def _spikes(job: RunJob, tally: Tally) -> Iterator[Report]:
    names, fought, places = job.pack.plugin.stops(job.pack), tally.under("fought"), job.pack.world.encounters
    steps = {stop: tally["step", stop] / count for stop, count in fought.items() if tally["step", stop]}
    for stop, step in sorted(steps.items(), key=lambda entry: entry[1]):
        earlier = [tally["lost", other] / fought[other] for other, at in steps.items() if at < step - 0.5]
        place = places.get(stop)
        is_last = not place.next or place.icon == "boss" if place else step == max(steps.values())
        usual, lost = max(earlier, default=0), tally["lost", stop]
        is_wall = lost >= WALL * fought[stop] and _over(0.5, lost, fought[stop])
        if is_wall or _over(usual + (LAST_SPIKE if is_last else SPIKE), lost, fought[stop]):
            before = f", and no fight before it more than {usual:.0%}" if earlier else ", right at the start"
            toll = f"it beats {lost / fought[stop]:.0%} of those who reach it{before}"
            message = f"{names[stop]} is a {'wall' if is_wall else 'difficulty spike'}: {toll}."
            again = run_command(job.pack, job.agents[0], tally.games)
            yield finding(
                "difficulty_spike", "severe" if is_wall else "minor", [stop], message, wilson(lost, fought[stop]), again
            )


def in_campaign(job: RunJob, tally: Tally) -> list[Report]:
    names, fought, found = job.pack.plugin.stops(job.pack), tally.under("fought"), []
    watch = run_command(job.pack, job.agents[0], tally.games)
    for stop, stalled in tally.under("stalled").items():
        message, severity = (
            f"{stalled:,} of {fought[stop]:,} fights with {names[stop]} were stalemates.",
            _stall_severity(stalled, fought[stop]),
        )
        found.append(finding("stalemate", severity, [stop], message, wilson(stalled, fought[stop]), watch))
    if (endless := tally["winner", NO_WINNER]) and not found:
        places, stuck = job.pack.world.encounters, tally.under("stuck at")
        where = ", ".join(f"{count:,} at {places[name].name} ({name})" for name, count in stuck.items())
        message, rate = (
            f"{endless:,} of {tally.games:,} playthroughs never ended: {where}.",
            wilson(endless, tally.games),
        )
        severity = _stall_severity(endless, tally.games)
        found.append(
            finding("endless_campaign", severity, [*stuck] or ["campaign"], message, rate, watch, subject="campaign")
        )
    return [*found, *_spikes(job, tally)]
