"""The menus in which a person answers a battle's request."""

from collections.abc import Sequence
from dataclasses import replace

from duelkit.agents.lookahead import SearchAgent
from duelkit.engine.base.requests import ANSWER, CARD, REPLACE, RESCUE, MenuEntry, Option
from duelkit.engine.mechanics.state import BENCH
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.observation import known_battle_of
from duelkit.support.language import join_with_and, tr
from duelkit.ui.flows.action_previews import action_color, action_facts, cost_text
from duelkit.ui.flows.battle_menu_items import BattleItems
from duelkit.ui.flows.thinking import think
from duelkit.ui.narration.board import Board, health_text
from duelkit.ui.narration.card_text import PICK_VERBS
from duelkit.ui.narration.event_text import fill_line
from duelkit.ui.shell.commands import Key
from duelkit.ui.shell.controls import DEFAULT_KEYS
from duelkit.ui.shell.screens import Flow, Item, Menu, MenuAction, Screen, back_item, first_enabled, index_of_value
from duelkit.ui.shell.session import Session

CursorMemory = dict[tuple[int, str], int]
"""The item that was last picked in each menu of a battle, by the fighter's index and the menu's id."""

_TOP_MENU = "top"  # the id of a turn's first menu; a group's menu has that of its first action

# What picking an item can give: a group to open, an action to aim, a finished choice, an extra item, or Back.
_Picked = list[MenuEntry] | MenuEntry | Option | MenuAction | None


class BattleMenus:
    """Leads a person through the menus for one request: from a group, to an action, to its target.

    `screen` shows the board, and each menu is laid over it.
    """

    def __init__(
        self, session: Session, battle: Battle, board: Board, screen: Screen, cursor_memory: CursorMemory
    ) -> None:
        assert battle.request is not None
        self._session = session
        self._request = battle.request
        self._entries = battle.menu()
        self._observation = battle.observe(self._request.seat)
        self._battle = known_battle_of(self._observation)  # only what this seat knows
        self._board = board
        self._pack = board.pack
        self._screen = replace(screen, actor=self._request.actor)
        self._items = BattleItems(session, self._observation, board)
        self._cursor_memory = cursor_memory
        self._advice: Option | None = None  # once a hint has been asked for

    def choose(self, extra_items: Sequence[Item]) -> Flow[Option | MenuAction]:
        """Return the option that the player chose, or else the value of one of `extra_items`.

        The extra items are offered only on an ordinary turn.
        """
        if self._request.kind == REPLACE:
            return (yield from self._choose_outright(self._target_menu(self._entries[0], self._pack.text.replacement)))
        if self._request.kind == CARD:
            return (yield from self._choose_outright(self._card_menu()))

        items = self._top_menu_items(extra_items)
        prompt = self._prompt()
        while True:
            picked = yield from self._show_action_menu(_TOP_MENU, prompt, items)
            if isinstance(picked, list):
                picked = yield from self._choose_in_group(picked, prompt)
            elif isinstance(picked, MenuEntry):
                picked = yield from self._choose_target(picked)
            if picked is not None:
                return picked

    def _choose_outright(self, screen: Screen) -> Flow[Option]:
        """Show a menu whose every item is a finished choice, and that has no way back."""
        option = yield from self._show_with_hints(screen)
        assert isinstance(option, Option)
        return option

    # Choosing an action

    def _top_menu_items(self, extra_items: Sequence[Item]) -> list[Item]:
        if self._request.kind in (ANSWER, RESCUE):
            items = [self._items.action_item(entry) for entry in self._entries]
            if self._request.kind == ANSWER:  # the last entry is to wait, which here means not to react
                items[-1] = replace(items[-1], label=self._pack.text.decline, detail=())
            return items
        if self._board.piles_of(self._request.actor):
            return [*self._items.hand_items(self._entries, self._screen), *extra_items]
        return [*self._items.top_level_items(self._entries), *extra_items]

    def _prompt(self) -> str:
        """Return the template of the question above the actions."""
        if self._request.kind == ANSWER:
            return self._reaction_prompt()
        if self._request.kind == RESCUE:
            return self._pack.text.rescue
        return self._pack.text.prompt

    def _reaction_prompt(self) -> str:
        """Ask for a reaction, naming the action that is about to land, since the line that told of it has gone."""
        question = self._pack.text.answer
        declared = self._battle.extras.declared
        if declared is None:
            return question
        name = self._board.full_name(declared.actor)
        action = self._pack.rules.actions[declared.action].definition.name
        victims = [self._board.full_name(index) for index in declared.targets if index != declared.actor]
        if len(victims) == 1:
            warning = tr("{name} readies {action} at {victim}.", name=name, action=action, victim=victims[0])
        else:
            warning = tr("{name} readies {action}.", name=name, action=action)
        return f"{warning} {question}"

    def _choose_in_group(self, entries: list[MenuEntry], prompt: str) -> Flow[Option | None]:
        """Let the player pick one of a group's actions and aim it. Return None if they go back."""
        items = [*(self._items.action_item(entry) for entry in entries), back_item()]
        while True:
            picked = yield from self._show_action_menu(entries[0].action, prompt, items)
            if not isinstance(picked, MenuEntry):
                return None
            option = yield from self._choose_target(picked)
            if option is not None:
                return option

    def _show_action_menu(self, menu_id: str, prompt: str, items: Sequence[Item]) -> Flow[_Picked]:
        """Show a menu of actions or groups, and remember for the fighter's next turn which action was picked."""
        is_hand = any(item.is_card for item in items)
        cursor = self._starting_cursor(menu_id, items, is_hand=is_hand)
        screen = replace(
            self._screen,
            text=fill_line(self._board, prompt, self._request.actor),
            menu=Menu(tuple(items), "hand" if is_hand else "panel", cursor),
            status=self._items.card_funds_text() if is_hand else "",
        )
        picked = yield from self._show_with_hints(screen)
        if isinstance(picked, MenuEntry) and self._request.kind != ANSWER:
            self._cursor_memory[self._request.actor, menu_id] = index_of_value(items, picked)
        return picked

    def _starting_cursor(self, menu_id: str, items: Sequence[Item], *, is_hand: bool) -> int:
        """Return the item that the fighter picked last time if it can be picked again, or else the first that can.

        A hand, a reaction and a menu of groups always start from their first item.
        """
        is_menu_of_groups = menu_id == _TOP_MENU and bool(self._pack.rules.book.groups)
        if not (is_hand or is_menu_of_groups or self._request.kind == ANSWER):
            remembered = self._cursor_memory.get((self._request.actor, menu_id), 0)
            if remembered < len(items) and not items[remembered].refusal:
                return remembered
        return first_enabled(items)

    def _card_menu(self) -> Screen:
        """Return the screen on which the player picks a card to take, keep, discard or give up."""
        items = []
        for entry in self._entries:
            card = self._pack.actions[entry.action]
            item = Item(
                card.name,
                Option(card.id),
                note=cost_text(self._pack, card),
                detail=(" · ".join(action_facts(self._pack, card)), card.description),
                color=action_color(self._pack, card),
                is_card=True,
            )
            items.append(item)
        destination = self._battle.extras.card_prompts[0].into
        text = fill_line(self._board, self._pack.text.pick_card, self._request.actor, verb=tr(PICK_VERBS[destination]))
        return replace(self._screen, text=text, menu=Menu(tuple(items), "hand"))

    # Choosing a target

    def _choose_target(self, entry: MenuEntry) -> Flow[Option | None]:
        """Let the player aim an action. Return None if they go back.

        A lone target is taken without asking, unless the action reaches the bench, which the player cannot see.
        """
        selector = self._pack.rules.actions[entry.action].selector
        if len(entry.options) == 1 and (entry.options[0].target is None or not selector.includes_bench):
            return entry.options[0]
        prompt = self._pack.text.replacement if selector.reserves_only else self._pack.text.aim
        picked = yield from self._show_with_hints(self._target_menu(entry, prompt, can_go_back=True))
        return picked if isinstance(picked, Option) else None

    def _target_menu(self, entry: MenuEntry, prompt: str, *, can_go_back: bool = False) -> Screen:
        """Return the screen that lists an action's targets: as cards if any is on the bench, or else as buttons."""
        as_cards = any(self._battle.fighters[option.target or 0].zone == BENCH for option in entry.options)
        items = [self._items.target_item(option, as_card=as_cards) for option in entry.options]
        items.sort(key=lambda item: not item.art)  # an unseen fighter has no picture, and a menu's cards come first
        if can_go_back:
            items.append(back_item())

        action_name = self._pack.rules.actions[entry.action].definition.name
        text = fill_line(self._board, prompt, self._request.actor, action=action_name)
        if items[0].facts:  # they compare each reserve with a foe, whom the cards hide
            foes = [self._foe_summary(foe.index) for foe in self._items.foes_on_field()]
            text += " " + tr("Against {foes}.", foes=join_with_and(foes))
        return replace(self._screen, text=text, menu=Menu(tuple(items), "cards" if items[0].art else "panel"))

    def _foe_summary(self, index: int) -> str:
        """Describe a foe, as in "Squirtle (Water, 12/20)"."""
        foe = self._board.fighters[index]
        facts = [*(badge.text for badge in self._board.badges(index)), health_text(foe.hp, foe.max_hp)]
        return f"{self._board.name(index)} ({', '.join(facts)})"

    # Hints

    def _show_with_hints(self, screen: Screen) -> Flow[_Picked]:
        """Show a menu until an item is picked.

        The hint key asks the search agent for its choice. The cursor then leads to it, here and in the following menus.
        """
        settings = self._session.settings
        hint_key = settings.keys.get(Key.HINT, DEFAULT_KEYS[Key.HINT])
        reminder = tr("{key}: hint", key=hint_key.title()) if settings.hints else ""
        screen = replace(screen, answer_keys=(Key.HINT,), hint=reminder)
        while True:
            answer: _Picked | Key = yield self._with_advice(screen)
            if not isinstance(answer, Key):
                return answer
            if self._advice is None:
                waiting_screen = replace(self._screen, text=tr("Let me think..."))
                self._advice = yield from think(self._session, SearchAgent(), self._observation, waiting_screen)

    def _with_advice(self, screen: Screen) -> Screen:
        """Once there is advice, put it in place of the screen's question, and the cursor on the way to it."""
        if self._advice is None or screen.menu is None:
            return screen
        items = screen.menu.items
        on_the_way = (index for index, item in enumerate(items) if _leads_to(item.value, self._advice))
        back_index = len(items) - 1  # for when the player has opened some other group or action
        menu = replace(screen.menu, cursor=next(on_the_way, back_index))
        return replace(screen, text=tr("Hint: {advice}.", advice=self._option_text(self._advice)), menu=menu, hint="")

    def _option_text(self, option: Option) -> str:
        """Put an option into words, naming its target only if there is a choice of them."""
        action = self._pack.rules.actions[option.action]
        if option.target is None:
            return action.definition.name
        target_name = self._board.name(option.target)
        if action.selector.reserves_only:
            return tr("send in {name}", name=target_name)
        target_count = sum(other.action == option.action for other in self._request.options)
        if target_count > 1:
            return tr("{action} on {name}", action=action.definition.name, name=target_name)
        return action.definition.name


def _leads_to(item_value: _Picked, option: Option) -> bool:
    """Whether picking an item with this value is a step towards choosing the option."""
    if isinstance(item_value, list):
        return any(option in entry.options for entry in item_value)
    if isinstance(item_value, MenuEntry):
        return option in item_value.options
    return item_value == option
