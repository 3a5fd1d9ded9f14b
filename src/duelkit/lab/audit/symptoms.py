"""Signs, in a census, that a battle has stopped being one: a lock, a loop, a swarm, or growth with no bound."""

from collections.abc import Iterable

from duelkit.engine.compiler.names import BUILT_IN_ACTIONS
from duelkit.engine.effects.apply import Apply
from duelkit.engine.effects.effect import every_effect
from duelkit.lab.audit.trials import Sample
from duelkit.packs import Pack

LOCKED = 0.3  # of the foes' usual actions a round
LOOPING = 2.5  # times the first side's
SWARM = 3  # summons a battle
NO_BOUND, PILED_UP = 8, 2.5  # stacks that a trait allows, and that it ends with


def _pace(sample: Sample, side: int) -> float:
    uses = sum(count for name, count in sample.by_action(side, "uses").items() if name not in BUILT_IN_ACTIONS)
    return uses / max(1, sample.tally["rounds"])


def _joined(sample: Sample) -> float:
    counts = sample.tally.under("unit", 0).items()
    return sum(count for (_, what), count in counts if what == "battles") / max(1, sample.games)


def symptom(pack: Pack, sample: Sample, without: Sample, actions: Iterable[str]) -> str:
    """A sentence about what these actions do to the first sample, or nothing. Both need a census."""
    if not (sample.games and without.games):
        return ""
    ours, theirs, rounds = _pace(sample, 0), _pace(sample, 1), sample.each("rounds")
    if ours > LOOPING * _pace(without, 0) and ours >= 3 and (more := _joined(sample) - _joined(without)) < 1:
        return f"It is a loop: {ours:.0f} actions a round."
    if theirs < LOCKED * _pace(without, 1) and rounds >= 3:
        return f"It is a lock: the foes act {theirs * rounds:.1f} times in a battle of {rounds:.0f} rounds."
    if (more := _joined(sample) - _joined(without)) >= SWARM:
        return f"The summons pile up: {more:.0f} a battle."
    effects = every_effect(effect for name in actions for effect in pack.rules.actions[name].definition.effects)
    for name in (effect.apply for effect in effects if isinstance(effect, Apply)):
        trait, stacks = pack.traits[name], sample.each("stacks", name) - without.each("stacks", name)
        if max(trait.max_stacks, -trait.min_stacks) >= NO_BOUND and stacks >= PILED_UP and not trait.absorbs:
            return f"{trait.name} piles up with little to stop it: {stacks:.0f} stacks by the end."
    return ""
