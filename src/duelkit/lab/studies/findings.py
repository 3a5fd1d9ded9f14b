"""What the numbers say, in plain words. A finding needs its whole 99.9% interval to lie past the threshold."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from duelkit.engine.compiler.names import BUILT_IN_ACTIONS
from duelkit.lab.measures.statistics import Z_SURE, wilson
from duelkit.lab.measures.tally import Tally
from duelkit.lab.report.summaries import Report, first_mover, setup_of
from duelkit.lab.running.jobs import NO_WINNER, BattleJob, RunJob
from duelkit.lab.studies.duels import Matrix, peer_groups
from duelkit.packs import Pack

DOMINANT_UNIT = 0.7  # of duels with its peers; a useless one wins as few
DOMINANT_ACTION = 0.9  # of the turns that offer more than one attack
FIRST_MOVE = 0.6
RARELY = 0.05
NEVER = 0.02
SPIKE, LAST_SPIKE = 0.25, 0.5  # above the deadliest fight before it; the last fight is meant to be hard


def _finding(kind: str, subject: str, message: str) -> Report:
    return {"kind": kind, "subject": subject, "message": message}


def _over(threshold: float, successes: float, trials: int) -> bool:
    return wilson(successes, trials, Z_SURE)["low"] > threshold


def _under(threshold: float, successes: float, trials: int) -> bool:
    return wilson(successes, trials, Z_SURE)["high"] < threshold


def distinct(findings: Iterable[Report]) -> list[Report]:
    """The first of each kind about each subject."""
    first: dict[tuple[str, str], Report] = {}
    for finding in findings:
        first.setdefault((finding["kind"], finding["subject"]), finding)
    return list(first.values())


def _by_subject(tallies: Iterable[Tally], table: str) -> Counter[tuple[str, str]]:
    """Counts by unit or by action, whatever the side."""
    total: Counter[tuple[str, str]] = Counter()
    for tally in tallies:
        for key, count in tally.under(table).items():
            total[key[-2:]] += count
    return total


def untouchable(pack: Pack, tallies: Sequence[Tally], where: str) -> Iterator[Report]:
    counts = _by_subject(tallies, "unit")
    for unit in dict.fromkeys(unit for unit, _ in counts):
        if _under(RARELY, hurt := counts[unit, "hurt"], attacked := counts[unit, "attacked"]):
            message = (
                f"Nobody can hit {pack.units[unit].name} {where}: {hurt:,} of {attacked:,} attacks did any damage."
            )
            yield _finding("unhittable", unit, message)


def first_move(job: BattleJob, tally: Tally) -> Iterator[Report]:
    """Only where the first move is drawn, or both teams are the same, does its winning say anything about it."""
    setup = setup_of(job)
    drawn = (setup.first or job.pack.rules.ruleset.first) == "random"
    mirrored = setup.sides[0].team == setup.sides[1].team and len(set(job.agents)) == 1
    wins, decided = first_mover(tally)
    if setup.has_first_mover(job.pack.rules.book) and (drawn or mirrored) and _over(FIRST_MOVE, wins, decided):
        message = f"Going first decides too much in {setup.name}: the first mover wins {wins / decided:.0%} of battles."
        yield _finding("first_move_advantage", setup.id, message)


def _teamwork(job: BattleJob, tally: Tally) -> Iterator[Report]:
    """Judges a party that fights together by each member's part in it, since a healer is no duellist."""
    setup = setup_of(job)
    party = setup.sides[0]
    if party.slot_count < len(party.team) or len(set(job.agents[: len(party.agents)])) > 1:
        return
    counts = tally.under("unit", 0)
    dealt = sum(count for (_, what), count in counts.items() if what == "damage") or 1
    for unit in (unit for unit, what in counts if what == "turns"):
        battles, name = tally["unit", 0, unit, "battles"], job.pack.units[unit].name
        part = f"{tally['unit', 0, unit, 'damage'] / dealt:.0%} of the party's damage in {setup.name}"
        if _over(0.5, tally["unit", 0, unit, "carried"], battles):
            yield _finding("dominant_unit", unit, f"{name} carries the party: it deals {part}.")
        elif _over(0.75, tally["unit", 0, unit, "idled"], battles):
            yield _finding("useless_unit", unit, f"{name} adds little: it deals {part}, and helps in no other way.")


def in_scenario(job: BattleJob, tally: Tally) -> list[Report]:
    setup, found = setup_of(job), []
    if capped := tally["reason", "round_cap"]:
        cap = job.pack.rules.ruleset.round_cap
        message = (
            f"{capped:,} of {tally.games:,} battles of {setup.name} were stalemates, still going after {cap:,} rounds."
        )
        found.append(_finding("stalemate", setup.id, message))
    unhittable = untouchable(job.pack, [tally], f"in {setup.name}")
    return [*found, *unhittable, *first_move(job, tally), *_teamwork(job, tally)]


def among_peers(matrix: Matrix) -> Iterator[Report]:
    for group in peer_groups(matrix.pack):
        studied = [unit for unit in group if unit in matrix.units]
        for unit in studied:
            (wins, duels), name = matrix.score(unit, studied), matrix.pack.units[unit].name
            if _over(DOMINANT_UNIT, wins, duels):
                yield _finding(
                    "dominant_unit", unit, f"{name} is too strong: it wins {wins / duels:.0%} of duels with its peers."
                )
            elif _under(1 - DOMINANT_UNIT, wins, duels):
                yield _finding(
                    "useless_unit", unit, f"{name} is too weak: it wins {wins / duels:.0%} of duels with its peers."
                )


def _creatures_of_habit(pack: Pack) -> set[str | None]:
    teams = [side.team for setup in pack.scenarios.values() for side in setup.sides if set(side.agents) == {"habit"}]
    teams += [encounter.team for encounter in pack.world.encounters.values() if encounter.agent == "habit"]
    return {member.unit for team in teams for member in team} | {
        name for name, unit in pack.units.items() if unit.habits or unit.pattern
    }


def among_actions(pack: Pack, greedy: Sequence[Tally], duels: Tally, random: Sequence[Tally]) -> Iterator[Report]:
    """Greedy's taste is evidence about plain attacks alone. Of the rest, we ask only that they ever do anything."""
    chosen, tried = Counter[tuple[str, str]](), _by_subject([*greedy, duels, *random], "action")
    contests, habitual = Counter[str](), _creatures_of_habit(pack)
    for tally in (*greedy, duels):
        for (side, unit, name, what), count in tally.under("action").items():
            rule = pack.rules.actions[name]
            # A duel is no fair test of a price or of an area, and a creature of habit is not meant to choose well.
            if unit not in habitual and (tally is not duels or (rule.finder.chosen and not rule.restricted)):
                chosen[name, what] += count
                # One that has a price is only dominant if the price does not hold it back.
                turns = "turns" if rule.restricted else "contests"
                if what == "offered":
                    contests[name] += tally["unit", side, unit, turns]
    for name, action in pack.rules.actions.items():
        title, uses, offered = action.definition.name, tried[name, "uses"], chosen[name, "offered"]
        if name in BUILT_IN_ACTIONS:
            continue
        if _under(RARELY, tried[name, "worked"], uses) and (action.definition.effects or action.is_attack):
            yield _finding(
                "useless_action",
                name,
                f"{title} does nothing: {tried[name, 'worked']:,} of {uses:,} uses had any effect.",
            )
        elif action.is_plain and _under(NEVER, chosen[name, "chosen"], offered):
            message = (
                f"{title} is outclassed: it was the best choice in {chosen[name, 'chosen']:,} of {offered:,} turns."
            )
            yield _finding("useless_action", name, message)
        elif action.is_attack and _over(DOMINANT_ACTION, chosen[name, "preferred"], contests[name]):
            part = chosen[name, "preferred"] / contests[name]
            message = (
                f"{title} crowds out the rest: it is the best choice in {part:.0%} of turns that offer another attack."
            )
            yield _finding("dominant_action", name, message)


def in_campaign(job: RunJob, tally: Tally) -> list[Report]:
    names, fought, found = job.pack.plugin.stops(job.pack), tally.under("fought"), []
    for stop, stalled in tally.under("stalled").items():
        found.append(
            _finding("stalemate", stop, f"{stalled:,} of {fought[stop]:,} fights with {names[stop]} were stalemates.")
        )
    if (endless := tally["winner", NO_WINNER]) and not found:
        places = job.pack.world.encounters
        where = ", ".join(
            f"{count:,} at {places[name].name} ({name})" for name, count in tally.under("stuck at").items()
        )
        message = f"{endless:,} of {tally.games:,} playthroughs never ended: {where}."
        found.append(_finding("endless_campaign", "campaign", message))
    steps = {stop: tally["step", stop] / count for stop, count in fought.items() if tally["step", stop]}
    for stop, step in sorted(steps.items(), key=lambda entry: entry[1]):
        earlier = [tally["lost", other] / fought[other] for other, at in steps.items() if at < step - 0.5]
        encounter = job.pack.world.encounters.get(stop)
        is_last = not encounter.next or encounter.icon == "boss" if encounter else step == max(steps.values())
        usual, lost = max(earlier, default=0), tally["lost", stop]
        if _over(usual + (LAST_SPIKE if is_last else SPIKE), lost, fought[stop]):
            before = f", and no fight before it more than {usual:.0%}" if earlier else ", right at the start"
            toll = f"it beats {lost / fought[stop]:.0%} of those who reach it{before}"
            found.append(_finding("difficulty_spike", stop, f"{names[stop]} is a difficulty spike: {toll}."))
    return found
