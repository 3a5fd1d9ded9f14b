"""Signs that a battle has broken down: a loop, a lock, a swarm of summons, or a trait that piles up without bound."""

from collections.abc import Iterable, Iterator

from duelkit.engine.compiler.names import BUILT_IN_ACTIONS
from duelkit.engine.effects.apply import Apply
from duelkit.engine.effects.effect import walk_effects
from duelkit.lab.audit.samples import Sample, SampleCount
from duelkit.lab.measures.totals import ActionTotals
from duelkit.packs import Pack

_LOOP_PACE_RATIO = 2.5  # in a loop, the player acts this many times as often as usual
_LOOP_MIN_PACE = 3  # and at least this many times a round
_LOCK_PACE_RATIO = 0.3  # in a lock, the foes act less than this share as often as usual
_LOCK_MIN_ROUNDS = 3  # a shorter battle is merely a quick win
_SWARM_SUMMONS = 3  # more than usual, in a battle
_UNBOUNDED_STACK_LIMIT = 8  # a trait that allows this many stacks is hardly limited at all
_PILED_UP_STACKS = 2.5  # more than usual, at the end of a battle


def describe_symptom(pack: Pack, actions: Iterable[str], *, using: Sample, without: Sample) -> str:
    """A sentence on how battles break down when the player uses these actions, or "" if they do not.

    Both samples need a census.
    """
    if not (using.games and without.games):
        return ""
    extra_summons = _fighters_per_battle(using) - _fighters_per_battle(without)

    pace = _actions_per_round(using, using.player_actions)
    usual_pace = _actions_per_round(without, without.player_actions)
    is_much_faster = pace > _LOOP_PACE_RATIO * usual_pace and pace >= _LOOP_MIN_PACE
    if is_much_faster and extra_summons < 1:  # or the extra actions are just those of the summons
        return f"It is a loop: {pace:.0f} actions a round."

    foe_pace = _actions_per_round(using, using.foe_actions)
    usual_foe_pace = _actions_per_round(without, without.foe_actions)
    rounds = using.mean_rounds
    if foe_pace < _LOCK_PACE_RATIO * usual_foe_pace and rounds >= _LOCK_MIN_ROUNDS:
        return f"It is a lock: the foes act {foe_pace * rounds:.1f} times in a battle of {rounds:.0f} rounds."

    if extra_summons >= _SWARM_SUMMONS:
        return f"The summons pile up: {extra_summons:.0f} a battle."

    for trait in _traits_applied_by(pack, actions):
        extra_stacks = using.mean_final_stacks(trait) - without.mean_final_stacks(trait)
        if extra_stacks >= _PILED_UP_STACKS and _is_unbounded(pack, trait):
            name = pack.traits[trait].name
            return f"{name} piles up with little to stop it: {extra_stacks:.0f} stacks by the end."
    return ""


def _actions_per_round(sample: Sample, side_actions: list[ActionTotals]) -> float:
    """How often one side acts. Waiting, switching and the other built-in actions do not count."""
    uses = sum(totals.uses for totals in side_actions if totals.action not in BUILT_IN_ACTIONS)
    return uses / max(1, sample.tally[SampleCount.ROUNDS])


def _fighters_per_battle(sample: Sample) -> float:
    """How many fighters the first side has in a battle, summons included."""
    return sum(totals.battles for totals in sample.player_units) / max(1, sample.games)


def _traits_applied_by(pack: Pack, actions: Iterable[str]) -> Iterator[str]:
    for action in actions:
        for effect in walk_effects(pack.rules.actions[action].definition.effects):
            if isinstance(effect, Apply):
                yield effect.apply


def _is_unbounded(pack: Pack, trait_id: str) -> bool:
    """Whether a trait can stack very high or very low. A shield does not count, as its stacks are meant to be many."""
    trait = pack.traits[trait_id]
    return max(trait.max_stacks, -trait.min_stacks) >= _UNBOUNDED_STACK_LIMIT and not trait.absorbs
