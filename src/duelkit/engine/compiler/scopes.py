"""The names that formulas may read, in each place where a pack can write one."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache

from duelkit.engine.base.formulas import Function, Kind, Scope, Term
from duelkit.engine.base.reads import ANYTHING
from duelkit.engine.compiler.attributes import (
    action_term,
    bystander,
    field_term,
    fighter_term,
    settled,
    story_term,
    trait_term,
)
from duelkit.engine.compiler.features import EVERYTHING
from duelkit.engine.compiler.names import Index
from duelkit.engine.mechanics.memory import gave, givings, once, random_action, random_action_of, uses_left
from duelkit.engine.turn_orders import TURN_ORDERS

STAT_SCOPE = Scope({"base": Term("c.base"), "level": Term("c.level")})
_USES = frozenset(["tuple(c.user.spent.items())"])
_TIES = frozenset(["c.user.index", "tuple([fighter.traits for fighter in c.battle.fighters if fighter.standing])"])


def _functions(index: Index) -> dict[str, Function]:
    text, texts, fighter = (Kind.TEXT,), (Kind.TEXT, Kind.LIST), (Kind.FIGHTER,)
    labels, traits = index.names["action, group or tag"], index.names["trait"]
    return {
        "chart": Function("chart({all})", (text, texts), choices=index.names["chart entry"]),
        "stacks_of": Function("{0}.derived.felt.get({1}, 0)", (fighter, text), choices=traits),
        "uses_left": Function("uses_left({0}, {1})", (fighter, (Kind.ACTION,)), reads=_USES),
        "gave": Function("gave({all})", (fighter, text, fighter), choices=traits, reads=_TIES, needs="givers"),
        "givings": Function("givings(c, {all})", (fighter, text), choices=traits, reads=_TIES, needs="givers"),
        "once": Function("once(c, {0!r}, lambda: {0})", ((Kind.NUMBER,),), draws=True),
        "random_action": Function(
            "random_action(c, {0})", (text,), draws=True, choices=labels, gives=Kind.ACTION, needs=EVERYTHING
        ),
        "random_action_of": Function("random_action_of(c, {0})", (fighter,), draws=True, gives=Kind.ACTION),
    }


def battle_scopes(index: Index) -> dict[str, Scope]:
    chart = index.book.chart

    @lru_cache(maxsize=4096)
    def look_up_chart(attacking: str, defending: str | Collection[str]) -> float:
        row, product = chart.get(attacking, {}), 1.0
        for name in (defending,) if isinstance(defending, str) else defending:
            product *= row.get(name, 1)
        return product

    user, target = fighter_term("c.user", index), fighter_term("c.target", index)
    # A sheet is worked out from its own fighter's state, so its formulas can name nobody else.
    alone = fighter_term("c.user", index, with_attacker=False)
    always = {
        "round": Term("c.battle.round"),
        "turn_order": settled("c.turn_order", Kind.TEXT, TURN_ORDERS),
        "field": field_term(index),
        "story": story_term(index),
    }
    acting = always | {"user": user, "target": target, "action": action_term("c.action", index)}
    blow = {name: settled(f"c.{name}") for name in ("roll", "natural", "critical", "effectiveness")}
    effect = acting | blow | {"other": fighter_term("c.other", index), "amount": settled("c.amount")}
    attack = acting | blow | {"power": settled("c.power"), "accuracy": settled("c.accuracy")}
    wound = (
        acting
        | blow
        | {
            "amount": settled("c.amount"),
            "damage_type": settled("c.damage_type", Kind.TEXT, index.names["type"]),
            "direct": settled("c.is_direct"),
        }
    )
    # A trait gained in its holder's own turn starts with one more turn left.
    held = {
        "stacks": settled("c.held.stacks"),
        "turns_left": Term("c.held.turns_left", reads=frozenset(["c.battle.acting == c.user.index"])),
    }
    tied = held | {
        "giver": bystander("c.giver", index, needs="givers"),
        "its_action": action_term("c.its_action", index, ANYTHING),
    }
    trait = {"trait": trait_term("(c.cue.trait or c.held.rule)", index)}
    moment = {"holder": user, "reaction": Term("c.reaction"), "actor": bystander("c.actor", index)}
    helpers = {
        "chart": look_up_chart,
        "sum": sum,
        "once": once,
        "uses_left": uses_left,
        "gave": gave,
        "givings": givings,
    }
    helpers |= {"random_action": random_action, "random_action_of": random_action_of}
    base = Scope({}, functions=_functions(index), helpers=helpers)
    drawing = replace(base, dice="c.battle.dice")
    return {
        "stat": STAT_SCOPE,
        "order": replace(drawing, names=always | {"user": user}),
        "action": replace(drawing, names=effect),
        "trigger": replace(drawing, names=effect | tied | trait | moment),
        "answering": replace(base, names=effect | moment),
        "attack": replace(drawing, names=attack),
        "gaining": replace(drawing, names=always | {"user": user, "holder": target}),
        "holding": replace(base, names=always | held | {"holder": alone}),
        "lasting": replace(base, names=always | tied | {"holder": user}),
        "aura": replace(base, names=always | {"holder": user, "target": target}),
        "attacking": replace(base, names=attack | tied | {"holder": user}),
        "attacked": replace(base, names=attack | tied | {"holder": target}),
        "giving": replace(base, names=acting | tied | {"holder": user}),
        "receiving": replace(base, names=acting | tied | {"holder": target}),
        "wounded": replace(base, names=wound | tied | {"holder": target}),
        "changed": replace(base, names=acting | tied | trait | {"holder": target}),
    }
