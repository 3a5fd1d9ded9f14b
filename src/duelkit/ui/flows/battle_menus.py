"""The menus in which a person answers a battle's request."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, cast

from duelkit.agents.search import SearchAgent
from duelkit.engine.base.requests import ANSWER, CARD, REPLACE, RESCUE, MenuEntry, Option
from duelkit.engine.mechanics.state import BENCH
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.observation import world_of
from duelkit.support.language import and_list, tr
from duelkit.support.wording import fill
from duelkit.ui.flows.battle_items import BattleItems, action_color, action_facts, price
from duelkit.ui.flows.thinking import think
from duelkit.ui.narration.board import health_text
from duelkit.ui.narration.card_words import PICK_VERBS
from duelkit.ui.narration.narrator import Narrator
from duelkit.ui.shell.commands import Key
from duelkit.ui.shell.controls import DEFAULT_KEYS
from duelkit.ui.shell.screens import Flow, Item, Menu, MenuAction, Screen, back
from duelkit.ui.shell.session import Session


class BattleMenus:
    """For one request. `choose` gives an option, or the door of one of the extra items."""

    def __init__(
        self, battle: Battle, narrator: Narrator, place: Screen, session: Session, memory: dict[object, int]
    ) -> None:
        assert battle.request is not None
        self.request, self.entries, self.narrator, self.session = battle.request, battle.menu(), narrator, session
        self.observation = battle.observe(self.request.seat)
        self.battle = world_of(self.observation)
        self.pack, self.board = narrator.pack, narrator.board
        self.place = replace(place, board=self.board, actor=self.request.actor)
        self.items = BattleItems(self.observation, self.board, self.place, session)
        self.memory = memory  # where each fighter's cursor last was
        self.advice: Option | None = None  # once a hint has been asked for

    def choose(self, extras: Sequence[Item]) -> Flow[Option | MenuAction]:
        entries, words = self.entries, self.pack.text
        if self.request.kind == REPLACE:
            option: Option = yield from self._show(self._target_screen(entries[0], words.replacement, ()))
            return option
        if self.request.kind == CARD:
            return cast(Option, (yield from self._show(self._card_choice(entries))))
        if self.request.kind == ANSWER:
            items, prompt = [self.items.action(entry) for entry in entries], self._invitation()
            items[-1] = replace(items[-1], label=words.decline, detail=())
        elif self.board.piles_of(self.request.actor) and self.request.kind != RESCUE:
            items, prompt = [*self.items.hand(entries), *extras], words.prompt
        elif self.request.kind == RESCUE:
            items, prompt = [self.items.action(entry) for entry in entries], words.rescue
        else:
            items, prompt = [*self.items.top(entries), *extras], words.prompt
        while True:
            picked = yield from self._ask("top", prompt, items)
            if isinstance(picked, list):
                picked = yield from self._choose_in_group(picked, prompt)
            elif isinstance(picked, MenuEntry):
                picked = yield from self._aim(picked)
            if picked is not None:
                return cast(Option | MenuAction, picked)

    def _invitation(self) -> str:
        """It names what is about to land, since the line that told of it has gone."""
        words, declared = self.pack.text, self.battle.commons.declared
        if declared is None:
            return words.answer
        aimed = [index for index in declared.targets if index != declared.actor]
        line = tr("{name} readies {action} at {victim}.") if len(aimed) == 1 else tr("{name} readies {action}.")
        action, names = self.pack.rules.actions[declared.action].definition.name, self.board.full_name
        values = {"name": names(declared.actor), "action": action, "victim": names(aimed[0]) if aimed else ""}
        return f"{fill(line, values)} {words.answer}"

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
        text = self._line(self.pack.text.pick_card, verb=tr(PICK_VERBS[self.battle.commons.picks[0].into]))
        return replace(self.place, text=text, menu=Menu(items, "hand"))

    def _line(self, template: str, **values: object) -> str:
        return self.narrator.line(template, self.request.actor, **values)

    def _show(self, screen: Screen) -> Flow[Any]:
        """Show a menu. The hint key puts the cursor on what `search` would pick, here and in the menus that follow."""
        key = self.session.settings.keys.get(Key.HINT, DEFAULT_KEYS[Key.HINT])
        screen = replace(
            screen,
            listens=(Key.HINT,),
            hint=tr("{key}: hint", key=key.title()) if self.session.settings.hints else "",
        )
        while (picked := (yield self._advised(screen))) is Key.HINT:
            if self.advice is None:
                waiting = replace(self.place, text=tr("Let me think..."))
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
            words = (
                tr("send in {name}", name=name)
                if action.finder.reserve
                else tr("{action} on {name}", action=words, name=name)
                if aims > 1
                else words
            )
        cursor = next((index for index, item in enumerate(items) if leads_there(item.value)), len(items) - 1)  # or Back
        return replace(
            screen, text=tr("Hint: {advice}.", advice=words), menu=replace(screen.menu, cursor=cursor), hint=""
        )

    def _ask(self, name: object, prompt: str, items: Sequence[Item]) -> Flow[Any]:
        key = (self.request.actor, name)
        cursor = self.memory.get(key, 0) if name != "top" or not self.pack.rules.book.groups else 0
        style: Literal["hand", "panel"] = "hand" if any(item.is_card for item in items) else "panel"
        cursor = 0 if style == "hand" or self.request.kind == ANSWER else cursor
        if cursor >= len(items) or items[cursor].refusal:
            cursor = next(index for index, item in enumerate(items) if not item.refusal)
        menu, funds = Menu(tuple(items), style, cursor), self.items.funds() if style == "hand" else ""
        picked = yield from self._show(replace(self.place, text=self._line(prompt), menu=menu, status=funds))
        if isinstance(picked, MenuEntry) and self.request.kind != ANSWER:
            self.memory[key] = [item.value for item in items].index(picked)
        return picked

    def _choose_in_group(self, entries: list[MenuEntry], prompt: str) -> Flow[Option | None]:
        items = [*map(self.items.action, entries), back()]
        while isinstance(entry := (yield from self._ask(entries[0].action, prompt, items)), MenuEntry):
            if option := (yield from self._aim(entry)):
                return option
        return None

    def _aim(self, entry: MenuEntry) -> Flow[Option | None]:
        finder = self.pack.rules.actions[entry.action].finder
        if len(entry.options) == 1 and (entry.options[0].target is None or not finder.bench):
            return entry.options[0]
        prompt = self.pack.text.replacement if finder.reserve else self.pack.text.aim
        option: Option | None = yield from self._show(self._target_screen(entry, prompt, (back(),)))
        return option

    def _foe(self, index: int) -> str:
        foe = self.board.fighters[index]
        facts = [*(badge.text for badge in self.board.badges(index)), health_text(foe.hp, foe.max_hp)]
        return f"{self.board.name(index)} ({', '.join(facts)})"

    def _target_screen(self, entry: MenuEntry, prompt: str, extras: tuple[Item, ...]) -> Screen:
        off_field = any(self.battle.fighters[option.target or 0].zone == BENCH for option in entry.options)
        items = sorted(
            (self.items.target(option, off_field) for option in entry.options), key=lambda item: not item.art
        )
        text = self._line(prompt, action=self.pack.rules.actions[entry.action].definition.name)
        if items[0].facts:  # the cards cover the field
            text += " " + tr("Against {foes}.", foes=and_list([self._foe(foe.index) for foe in self.items.foes()]))
        return replace(self.place, text=text, menu=Menu((*items, *extras), "cards" if items[0].art else "panel"))
