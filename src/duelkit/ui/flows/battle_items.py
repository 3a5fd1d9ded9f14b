"""The items of a battle's menus, with their previews."""

from dataclasses import replace
from functools import partial
from itertools import chain

from duelkit.agents.policies import best_blow
from duelkit.engine.base.numbers import round_nearest
from duelkit.engine.base.requests import TURN, MenuEntry, Option
from duelkit.engine.compiler.names import WAIT
from duelkit.engine.definitions.content import Action
from duelkit.engine.effects.effect import every_effect
from duelkit.engine.mechanics.legality import is_barred
from duelkit.engine.mechanics.pools import pool_value
from duelkit.engine.mechanics.state import Context, Fighter
from duelkit.engine.play.forecast import Impact, forecast, queue_after
from duelkit.engine.play.observation import Observation, world_of
from duelkit.packs import Pack
from duelkit.packs.assets.pictures import picture_file
from duelkit.support.language import tr
from duelkit.ui.narration.board import Board, health_text
from duelkit.ui.narration.card_words import piles_page
from duelkit.ui.shell.pause import scenery
from duelkit.ui.shell.screens import Flow, Item, Screen
from duelkit.ui.shell.session import Session


def price(pack: Pack, action: Action) -> str:
    pools = pack.rules.pools
    return ", ".join(pools[name].counted(amount) for name, amount in action.cost.items())


def action_facts(pack: Pack, action: Action) -> list[str]:
    """What can be said of an action without a battle."""
    book = pack.rules.book
    facts = [book.types[action.type].name] if action.type else []
    facts += [tr(value.title()) for value in (action.model_extra or {}).values() if isinstance(value, str)]
    return (
        [*facts, tr("Power {power}", power=f"{action.power:g}")]
        if isinstance(action.power, int | float) and action.power
        else facts
    )


def action_color(pack: Pack, action: Action) -> str:
    return pack.rules.book.types[action.type].color if action.type else ""


def card_art(pack: Pack, card: str) -> str:
    """An upgraded card with no picture has that of the card that it came from."""
    bases = (name for name, other in pack.actions.items() if other.upgrade == card)
    return next((name for name in chain([card], bases) if picture_file(pack.source, name)), "")


def typical_damage(action: Action, blows: list[Impact]) -> int:
    """The likeliest, if it lands. With several strikes that would swing with the odds, so it is their mean."""
    if action.times == 1:
        return round_nearest(max(blows, key=lambda blow: blow.odds).damage)
    return round_nearest(sum(blow.odds * blow.damage for blow in blows) / sum(blow.odds for blow in blows))


def _if_all_land(action: Action, blows: list[Impact]) -> int:
    """The weakest branch is one plain strike, unless none can miss. A threat must not be understated."""
    least, likeliest = min(blow.damage for blow in blows), max(blows, key=lambda blow: blow.odds).damage
    all_strikes = least * action.times if isinstance(action.times, int) else 0
    is_seen = any(round_nearest(blow.damage) == round_nearest(all_strikes) for blow in blows)
    return round_nearest(max(all_strikes, likeliest) if is_seen else max(likeliest, typical_damage(action, blows)))


def threats(observation: Observation) -> dict[int, str]:
    """What each announced move would do to one of its victims, before any shield; or that it has been stopped."""
    battle, found = world_of(observation), {}
    for foe in battle.fighters:
        if foe.plan is not None and foe.standing and battle.roster.telegraphs[foe.side]:
            if foe.plan.action != WAIT and is_barred(battle, foe, battle.rules.actions[foe.plan.action]):
                found[foe.index] = tr("stopped")
                continue
            changes = forecast(battle, foe.index, foe.plan).changes
            blows = [replace(c, damage=c.damage + c.absorbed) for c in changes if c.damage + c.absorbed > 0]
            if blows := [blow for blow in blows if battle.fighters[blow.fighter].side != foe.side]:
                action = battle.rules.actions[foe.plan.action].definition
                blows = [blow for blow in blows if blow.fighter == blows[0].fighter]
                total = typical_damage(action, blows) if action.times == 1 else _if_all_land(action, blows)
                is_even = isinstance(times := action.times, int) and times > 1 and total % times == 0
                found[foe.index] = f"{total // int(times)}x{times}" if is_even else str(total)
    return found


def _look_at(page: Screen) -> Flow[None]:
    yield page


class BattleItems:
    """For one request. It reads only what the seat knows, so that no preview gives a secret away."""

    def __init__(self, observation: Observation, board: Board, place: Screen, session: Session) -> None:
        assert observation.request is not None
        self.observation, self.request, self.battle = observation, observation.request, world_of(observation)
        self.pack, self.board, self.place, self.session = board.pack, board, place, session

    def top(self, entries: list[MenuEntry]) -> list[Item]:
        """One item for each group, or for each action if the pack has no groups."""
        rules = self.pack.rules
        groups = rules.book.groups
        items = []
        for group in groups.values():
            # Built-in actions have no group, and go in the first.
            members = [e for e in entries if (rules.actions[e.action].group or next(iter(groups))) == group.id]
            defined = [action for action in rules.actions.values() if action.group == group.id]
            detail = (group.description,) if group.description else ()
            if len(members) == len(defined) == 1:
                item = self.action(members[0])
                items.append(replace(item, label=group.name, detail=detail or item.detail))
            elif members:
                usable = sorted(members, key=lambda entry: entry.action not in ("wait", rules.ruleset.fallback))
                reasons = {entry.refusal for entry in members}
                refusal = reasons.pop() if len(reasons) == 1 else ""
                items.append(Item(group.name, usable, detail=detail, refusal=refusal))
            elif any(action.definition.item for action in defined):
                items.append(Item(group.name, [], refusal=tr("You have none.")))
        return items if groups else [self.action(entry) for entry in entries]

    def hand(self, entries: list[MenuEntry]) -> list[Item]:
        """Each copy of a card, then the end of the turn, the fighter's other actions, and the piles."""
        piles, by_action = self.board.piles_of(self.request.actor), {entry.action: entry for entry in entries}
        cards = {
            name: replace(self.action(by_action[name]), is_card=True, art=card_art(self.pack, name))
            for name in piles["hand"]
            if name in by_action
        }
        ending = Item(self.pack.text.end_turn, by_action.pop(WAIT))
        others = [self.action(entry) for name, entry in by_action.items() if name not in cards]
        counts = tr(
            "{left} to draw · {gone} discarded",
            left=len(piles["draw"]),
            gone=len(piles["discard"]) + len(piles["played"]),
        )
        page = replace(scenery(self.place), title=tr("Piles"), page=piles_page(self.board, self.request.actor))
        looking = Item(tr("Piles"), partial(_look_at, page), detail=(counts,))
        return [*(cards[name] for name in piles["hand"] if name in cards), ending, *others, looking]

    def funds(self) -> str:
        """What there is to pay for cards with."""
        cards, actor = self.board.piles_of(self.request.actor).values(), self.battle.fighters[self.request.actor]
        pools = dict.fromkeys(pool for pile in cards for card in pile for pool in self.pack.actions[card].cost)
        return " · ".join(self.pack.rules.pools[pool].counted(pool_value(self.battle, actor, pool)) for pool in pools)

    def action(self, entry: MenuEntry) -> Item:
        action, actor = self.pack.rules.actions[entry.action].definition, self.battle.fighters[self.request.actor]
        note = price(self.pack, action)
        if action.item:
            note = f"x{pool_value(self.battle, actor, action.id):g}"
        elif action.uses:
            note = f"{action.uses - min(action.uses, actor.spent.get(action.id, 0))}/{action.uses}"
        options, rule = entry.options, self.pack.rules.actions[entry.action]
        if options and rule.area:
            reached = rule.finder.candidates(Context(self.battle, actor, actor, rule))
            options = tuple(Option(action.id, fighter.index) for fighter in reached)
        previews = [self._preview(option) for option in options[:4]]
        shared = [fact for fact in previews[0] if all(fact in other for other in previews)] if previews else []
        queue = self._queue(entry.options[0]) if entry.options else ()
        plain = action_facts(self.pack, action)
        if self.battle.roster.has_cards and action.description:  # a card says its own numbers
            plain, shared = [], [fact for fact in shared if fact != tr("{chance} to hit", chance="100%")]
        facts = " · ".join([*plain, *shared, *self._queue_facts(queue)])
        detail = tuple(filter(None, (facts, action.description)))
        return Item(action.name, entry, note, detail, entry.refusal, action_color(self.pack, action), queue=queue)

    def _queue(self, option: Option) -> tuple[int, ...]:
        has_gauges = self.battle.roster.has_gauges and self.request.kind == TURN
        return tuple(queue_after(self.battle, self.request.actor, option)) if has_gauges else ()

    def _queue_facts(self, queue: tuple[int, ...]) -> list[str]:
        then = self.board.queue_text(queue, most=4)
        return [tr("Then {names}", names=then)] if queue and then != self.board.queue_text(most=4) else []

    def _preview(self, option: Option) -> list[str]:
        action = self.pack.rules.actions[option.action].definition
        if action.power is None and action.accuracy is None:
            catches = any(effect.verb == "capture" for effect in every_effect(action.effects))
            return (
                [
                    tr(
                        "{chance} to catch",
                        chance=f"{forecast(self.battle, self.request.actor, option).catch_chance:.0%}",
                    )
                ]
                if catches
                else []
            )
        if option.target is None and not self.pack.rules.actions[option.action].finder.fixed:
            return []  # the odds differ from one target to the next
        seen = forecast(self.battle, self.request.actor, option)
        facts = [tr("{chance} to hit", chance=f"{seen.hit_chance:.0%}")]
        if not self.session.settings.hints or seen.effectiveness is None or option.target is None:
            return facts
        if seen.effectiveness != 1:
            facts.append(
                {0: tr("No effect")}.get(round(seen.effectiveness * 100))
                or (tr("Strong") if seen.effectiveness > 1 else tr("Weak")) + f" x{seen.effectiveness:g}"
            )
        if blows := [change for change in seen.changes if change.fighter == option.target and change.damage > 0]:
            facts.append(tr("about {damage} damage", damage=typical_damage(action, blows)))
        elif seen.changes and not any(change.absorbed for change in seen.changes):
            instead = max(seen.changes, key=lambda change: change.odds)
            name = (
                self.board.full_name(instead.fighter)
                if instead.fighter < len(self.board.fighters)
                else tr("A newcomer")
            )
            if instead.damage > 0:
                facts.append(tr("{name} takes about {damage}", name=name, damage=round_nearest(instead.damage)))
            elif instead.fighter == option.target and (instead.damage or instead.healing):
                facts.append(tr("Heals {name}", name=name))
        return facts

    def foes(self) -> list[Fighter]:
        return [f for f in self.battle.fighters if f.side != self.observation.side and f.slot >= 0 and f.standing]

    def _matchup(self, reserve: Fighter) -> tuple[tuple[str, str], ...]:
        """Its best blow on the first foe, and that one's on it, going by what has been seen."""
        if not (foes := self.foes()) or not reserve.standing:
            return ()
        ours, theirs = best_blow(self.battle, reserve, foes[0]), best_blow(self.battle, foes[0], reserve)
        return (tr("Deals about"), f"{ours / foes[0].hp:.0%}"), (tr("Takes about"), f"{theirs / reserve.hp:.0%}")

    def target(self, option: Option, as_card: bool) -> Item:
        assert option.target is not None
        fighter = self.battle.fighters[option.target]
        known = [action.definition.name for action in fighter.derived.actions if not action.finder.reserve]
        detail = ", ".join(known) if as_card else " · ".join(self._preview(option))
        if self.board.is_unseen(fighter.index):
            return Item("?", option, detail=(tr("It has not been seen yet."),))
        if fighter.side in self.board.hidden and as_card and self.battle.roster.has_secrets:
            detail = ", ".join(action.name for action in self.observation.fighters[fighter.index].actions)
        return Item(
            queue=self._queue(option),
            label=self.board.name(fighter.index),
            value=option,
            note=health_text(fighter.hp, fighter.max_hp),
            detail=(detail,) if detail else (),
            art=fighter.derived.art if as_card else "",
            gauge=fighter.hp / fighter.max_hp,
            badges=self.board.badges(fighter.index),
            facts=self._matchup(fighter) if as_card and self.battle.rules.actions[option.action].finder.reserve else (),
            fighter=fighter.index,
        )
