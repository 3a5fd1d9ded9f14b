"""The menus in which a person answers a battle's request."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal, cast

from duelkit.agents.search import SearchAgent
from duelkit.engine.base.numbers import round_nearest
from duelkit.engine.base.requests import ANSWER, CARD, REPLACE, RESCUE, TURN, MenuEntry, Option
from duelkit.engine.compiler.names import WAIT
from duelkit.engine.definitions.content import Action
from duelkit.engine.effects.effect import every_effect
from duelkit.engine.mechanics.pools import pool_value
from duelkit.engine.mechanics.state import BENCH, Context
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.forecast import forecast, queue_after
from duelkit.engine.play.observation import world_of
from duelkit.packs import Pack
from duelkit.ui.flows.thinking import think
from duelkit.ui.narration.board import health_text
from duelkit.ui.narration.card_words import PICK_VERBS, piles_page
from duelkit.ui.narration.narrator import Narrator
from duelkit.ui.shell.commands import Key
from duelkit.ui.shell.controls import DEFAULT_KEYS
from duelkit.ui.shell.pause import scenery
from duelkit.ui.shell.screens import BACK, Door, Flow, Item, Menu, Screen
from duelkit.ui.shell.session import Session


def price(pack: Pack, action: Action) -> str:
    pools = pack.rules.pools
    return ", ".join(pools[name].counted(amount) for name, amount in action.cost.items())


def action_facts(pack: Pack, action: Action) -> list[str]:
    """What can be said of an action without a battle."""
    book = pack.rules.book
    facts = [book.types[action.type].name] if action.type else []
    facts += [str(value).title() for key, value in (action.model_extra or {}).items() if isinstance(value, str)]
    return [*facts, f"Power {action.power:g}"] if isinstance(action.power, int | float) and action.power else facts


def action_color(pack: Pack, action: Action) -> str:
    return pack.rules.book.types[action.type].color if action.type else ""


def _look_at(page: Screen) -> Flow[None]:
    yield page


class BattleMenus:
    """For one request. `choose` gives an option, or the door of one of the extra items."""

    def __init__(
        self, battle: Battle, narrator: Narrator, place: Screen, session: Session, memory: dict[object, int]
    ) -> None:
        assert battle.request is not None
        self.request, self.entries, self.narrator, self.session = battle.request, battle.menu(), narrator, session
        self.observation = battle.observe(self.request.seat)
        self.battle = world_of(self.observation)  # so that no preview gives a secret away
        self.pack, self.board = narrator.pack, narrator.board
        self.place = replace(place, board=self.board, actor=self.request.actor)
        self.memory = memory  # where each fighter's cursor last was
        self.advice: Option | None = None  # once a hint has been asked for

    def choose(self, extras: Sequence[Item]) -> Flow[Option | Door]:
        entries, words = self.entries, self.pack.text
        if self.request.kind == REPLACE:
            option: Option = yield from self._show(self._target_screen(entries[0], words.replacement, ()))
            return option
        if self.request.kind == CARD:
            return cast(Option, (yield from self._show(self._card_choice(entries))))
        if self.request.kind == ANSWER:
            items, prompt = [self._action_item(entry) for entry in entries], self._invitation()
            items[-1] = replace(items[-1], label=words.decline, detail=())
        elif self.board.piles_of(self.request.actor) and self.request.kind != RESCUE:
            items, prompt = [*self._hand_items(entries), *extras], words.prompt
        elif self.request.kind == RESCUE:
            items, prompt = [self._action_item(entry) for entry in entries], words.rescue
        else:
            items, prompt = [*self._top_items(entries), *extras], words.prompt
        while True:
            picked = yield from self._ask("top", prompt, items)
            if isinstance(picked, list):
                picked = yield from self._choose_in_group(picked, prompt)
            elif isinstance(picked, MenuEntry):
                picked = yield from self._aim(picked)
            if picked is not None:
                return cast(Option | Door, picked)

    def _invitation(self) -> str:
        """It names what is about to land, since the line that told of it has gone."""
        words, declared = self.pack.text, self.battle.commons.declared
        if declared is None:
            return words.answer
        aimed = [index for index in declared.targets if index != declared.actor]
        victims = f" at {self.board.full_name(aimed[0])}" if len(aimed) == 1 else ""
        action = self.pack.rules.actions[declared.action].definition.name
        return f"{self.board.full_name(declared.actor)} readies {action}{victims}. {words.answer}"

    def _card_choice(self, entries: list[MenuEntry]) -> Screen:
        actions = [self.pack.actions[entry.action] for entry in entries]
        items = tuple(
            Item(
                a.name,
                Option(a.id),
                price(self.pack, a),
                (" · ".join(action_facts(self.pack, a)), a.description),
                color=action_color(self.pack, a),
                is_card=True,
            )
            for a in actions
        )
        text = self._line(self.pack.text.pick_card, verb=PICK_VERBS[self.battle.commons.picks[0].into])
        return replace(self.place, text=text, menu=Menu(items, "hand"))

    def _hand_items(self, entries: list[MenuEntry]) -> list[Item]:
        """Each copy of a card, then the end of the turn, the fighter's other actions, and the piles."""
        piles, by_action = self.board.piles_of(self.request.actor), {entry.action: entry for entry in entries}
        cards = {
            name: replace(self._action_item(by_action[name]), is_card=True)
            for name in piles["hand"]
            if name in by_action
        }
        ending = Item(self.pack.text.end_turn, by_action.pop(WAIT))
        others = [self._action_item(entry) for name, entry in by_action.items() if name not in cards]
        counts = f"{len(piles['draw'])} to draw · {len(piles['discard']) + len(piles['played'])} discarded"
        page = replace(scenery(self.place), title="Piles", page=piles_page(self.board, self.request.actor))
        looking = Item("Piles", partial(_look_at, page), detail=(counts,))
        return [*(cards[name] for name in piles["hand"] if name in cards), ending, *others, looking]

    def _line(self, template: str, **values: object) -> str:
        return self.narrator.line(template, self.request.actor, **values)

    def _show(self, screen: Screen) -> Flow[Any]:
        """Show a menu. The hint key puts the cursor on what `search` would pick, here and in the menus that follow."""
        key = self.session.settings.keys.get(Key.HINT, DEFAULT_KEYS[Key.HINT])
        screen = replace(
            screen, listens=(Key.HINT,), hint=f"{key.title()}: hint" if self.session.settings.hints else ""
        )
        while (picked := (yield self._advised(screen))) is Key.HINT:
            if self.advice is None:
                waiting = replace(self.place, text="Let me think...")
                self.advice = yield from think(self.session, SearchAgent(), self.observation, waiting)
        return picked

    def _advised(self, screen: Screen) -> Screen:
        if (advice := self.advice) is None or screen.menu is None:
            return screen

        def leads_there(value: object) -> bool:
            if isinstance(value, list):
                return any(map(leads_there, value))
            return advice in value.options if isinstance(value, MenuEntry) else value == advice

        action, items = self.pack.rules.actions[advice.action], screen.menu.items
        words = action.definition.name
        if advice.target is not None:
            name = self.board.name(advice.target)
            aims = sum(option.action == action.id for option in self.request.options)
            words = f"send in {name}" if action.finder.reserve else f"{words} on {name}" if aims > 1 else words
        cursor = next((index for index, item in enumerate(items) if leads_there(item.value)), len(items) - 1)  # or Back
        return replace(screen, text=f"Hint: {words}.", menu=replace(screen.menu, cursor=cursor), hint="")

    def _ask(self, name: object, prompt: str, items: Sequence[Item]) -> Flow[Any]:
        key = (self.request.actor, name)
        cursor = self.memory.get(key, 0) if name != "top" or not self.pack.rules.book.groups else 0
        style: Literal["hand", "panel"] = "hand" if any(item.is_card for item in items) else "panel"
        cursor = 0 if style == "hand" or self.request.kind == ANSWER else cursor
        if cursor >= len(items) or items[cursor].refusal:
            cursor = next(index for index, item in enumerate(items) if not item.refusal)
        picked = yield from self._show(
            replace(self.place, text=self._line(prompt), menu=Menu(tuple(items), style, cursor))
        )
        if isinstance(picked, MenuEntry) and self.request.kind != ANSWER:
            self.memory[key] = [item.value for item in items].index(picked)
        return picked

    def _choose_in_group(self, entries: list[MenuEntry], prompt: str) -> Flow[Option | None]:
        items = [*map(self._action_item, entries), BACK]
        while isinstance(entry := (yield from self._ask(entries[0].action, prompt, items)), MenuEntry):
            if option := (yield from self._aim(entry)):
                return option
        return None

    def _top_items(self, entries: list[MenuEntry]) -> list[Item]:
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
                item = self._action_item(members[0])
                items.append(replace(item, label=group.name, detail=detail or item.detail))
            elif members:
                usable = sorted(members, key=lambda entry: entry.action not in ("wait", rules.ruleset.fallback))
                reasons = {entry.refusal for entry in members}
                refusal = reasons.pop() if len(reasons) == 1 else ""
                items.append(Item(group.name, usable, detail=detail, refusal=refusal))
            elif any(action.definition.item for action in defined):
                items.append(Item(group.name, [], refusal="You have none."))
        return items if groups else [self._action_item(entry) for entry in entries]

    def _action_item(self, entry: MenuEntry) -> Item:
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
        facts = " · ".join([*action_facts(self.pack, action), *shared, *self._queue_facts(queue)])
        detail = tuple(filter(None, (facts, action.description)))
        return Item(action.name, entry, note, detail, entry.refusal, action_color(self.pack, action), queue=queue)

    def _queue(self, option: Option) -> tuple[int, ...]:
        has_gauges = self.battle.roster.has_gauges and self.request.kind == TURN
        return tuple(queue_after(self.battle, self.request.actor, option)) if has_gauges else ()

    def _queue_facts(self, queue: tuple[int, ...]) -> list[str]:
        then = self.board.queue_text(queue, most=4)
        return [f"Then {then}"] if queue and then != self.board.queue_text(most=4) else []

    def _preview(self, option: Option) -> list[str]:
        action = self.pack.rules.actions[option.action].definition
        if action.power is None and action.accuracy is None:
            catches = any(effect.verb == "capture" for effect in every_effect(action.effects))
            return [f"{forecast(self.battle, self.request.actor, option).catch_chance:.0%} to catch"] if catches else []
        if option.target is None and not self.pack.rules.actions[option.action].finder.fixed:
            return []  # the odds differ from one target to the next
        seen = forecast(self.battle, self.request.actor, option)
        facts = [f"{seen.hit_chance:.0%} to hit"]
        if not self.session.settings.hints or seen.effectiveness is None or option.target is None:
            return facts
        if seen.effectiveness != 1:
            facts.append(
                {0: "No effect"}.get(round(seen.effectiveness * 100))
                or f"{'Strong' if seen.effectiveness > 1 else 'Weak'} x{seen.effectiveness:g}"
            )
        if blows := [change for change in seen.changes if change.fighter == option.target and change.damage > 0]:
            facts.append(f"about {round_nearest(max(blows, key=lambda change: change.odds).damage)} damage")
        elif seen.changes and not any(change.absorbed for change in seen.changes):
            instead = max(seen.changes, key=lambda change: change.odds)
            name = self.board.full_name(instead.fighter) if instead.fighter < len(self.board.fighters) else "A newcomer"
            if instead.damage > 0:
                facts.append(f"{name} takes about {round_nearest(instead.damage)}")
            elif instead.fighter == option.target and (instead.damage or instead.healing):
                facts.append(f"Heals {name}")
        return facts

    def _aim(self, entry: MenuEntry) -> Flow[Option | None]:
        finder = self.pack.rules.actions[entry.action].finder
        if len(entry.options) == 1 and (entry.options[0].target is None or not finder.bench):
            return entry.options[0]
        prompt = self.pack.text.replacement if finder.reserve else self.pack.text.aim
        option: Option | None = yield from self._show(self._target_screen(entry, prompt, (BACK,)))
        return option

    def _target_screen(self, entry: MenuEntry, prompt: str, extras: tuple[Item, ...]) -> Screen:
        off_field = any(self.battle.fighters[option.target or 0].zone == BENCH for option in entry.options)
        items = sorted(
            (self._target_item(option, off_field) for option in entry.options), key=lambda item: not item.art
        )
        text = self._line(prompt, action=self.pack.rules.actions[entry.action].definition.name)
        return replace(self.place, text=text, menu=Menu((*items, *extras), "cards" if items[0].art else "panel"))

    def _target_item(self, option: Option, as_card: bool) -> Item:
        assert option.target is not None
        fighter = self.battle.fighters[option.target]
        known = [action.definition.name for action in fighter.sheet.actions if not action.finder.reserve]
        detail = ", ".join(known) if as_card else " · ".join(self._preview(option))
        if self.board.is_unseen(fighter.index):
            return Item("?", option, detail=("It has not been seen yet.",))
        if fighter.side in self.board.hidden and as_card and self.pack.rules.has_secrets:
            detail = ", ".join(action.name for action in self.observation.fighters[fighter.index].actions)
        return Item(
            queue=self._queue(option),
            label=self.board.name(fighter.index),
            value=option,
            note=health_text(fighter.hp, fighter.max_hp),
            detail=(detail,) if detail else (),
            art=fighter.sheet.art if as_card else "",
            gauge=fighter.hp / fighter.max_hp,
            badges=self.board.badges(fighter.index),
            fighter=fighter.index,
        )
