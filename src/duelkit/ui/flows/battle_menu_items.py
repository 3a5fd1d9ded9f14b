"""The items of a battle's menus: actions, groups of actions, cards and targets."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from duelkit.agents.scoring import best_attack_damage
from duelkit.engine.base.requests import TURN, MenuEntry, Option
from duelkit.engine.compiler.names import WAIT
from duelkit.engine.definitions.content import Action
from duelkit.engine.mechanics.pools import pool_value
from duelkit.engine.mechanics.state import NO_SLOT, Context, Fighter
from duelkit.engine.play.forecast import upcoming_turns_after
from duelkit.engine.play.observation import Observation, known_battle_of
from duelkit.support.language import tr
from duelkit.ui.flows.action_previews import action_color, action_facts, card_art, cost_text, preview_option
from duelkit.ui.narration.board import Board, health_text
from duelkit.ui.narration.card_text import piles_page
from duelkit.ui.shell.screens import Fact, Flow, Item, Screen, background_of, non_empty
from duelkit.ui.shell.session import Session

_MAX_PREVIEWED_TARGETS = 4  # each takes a forecast, and a menu has to come up at once
_MAX_TURNS_NAMED = 4


class BattleItems:
    """Builds the menu items for one request.

    It reads only the seat's observation and never the real battle, so that no preview can give a secret away.
    """

    def __init__(self, session: Session, observation: Observation, board: Board) -> None:
        assert observation.request is not None
        self._session = session
        self._observation = observation
        self._request = observation.request
        self._battle = known_battle_of(observation)
        self._actor = self._battle.fighters[self._request.actor]
        self._board = board
        self._pack = board.pack

    # The first menu of a turn

    def top_level_items(self, entries: Sequence[MenuEntry]) -> list[Item]:
        """Return an item for each group of actions, or for each action if the pack has no groups."""
        groups = self._pack.rules.book.groups
        if not groups:
            return [self.action_item(entry) for entry in entries]
        items = [self._group_item(group_id, entries) for group_id in groups]
        return [item for item in items if item is not None]

    def _group_item(self, group_id: str, entries: Sequence[MenuEntry]) -> Item | None:
        """Return the item that opens a group such as FIGHT or BAG, or None if the group is not worth showing.

        Its value is the list of the group's entries. A group that can only ever hold one action stands for that action.
        """
        rules = self._pack.rules
        group = rules.book.groups[group_id]
        members = [entry for entry in entries if self._group_of(entry) == group_id]
        possible_actions = [action for action in rules.actions.values() if action.group == group_id]
        detail = non_empty(group.description)

        if not members:
            is_for_items = any(action.definition.item for action in possible_actions)
            return Item(group.name, [], refusal=tr("You have none.")) if is_for_items else None
        if len(members) == 1 and len(possible_actions) == 1:
            item = self.action_item(members[0])
            return replace(item, label=group.name, detail=detail or item.detail)
        # Waiting and the fallback action are offered when nothing else can be used, so they are listed first.
        last_resorts = (WAIT, rules.ruleset.fallback)
        members.sort(key=lambda entry: entry.action not in last_resorts)
        refusals = {entry.refusal for entry in members}
        shared_refusal = refusals.pop() if len(refusals) == 1 else ""
        return Item(group.name, members, detail=detail, refusal=shared_refusal)

    def _group_of(self, entry: MenuEntry) -> str:
        """Return the id of an entry's group. Built-in actions have none, and go in the first."""
        rules = self._pack.rules
        return rules.actions[entry.action].group or next(iter(rules.book.groups))

    def hand_items(self, entries: Sequence[MenuEntry], behind: Screen) -> list[Item]:
        """Return an item for each card in the hand, then for ending the turn, any other actions, and the piles."""
        entry_by_action = {entry.action: entry for entry in entries}
        hand = [card for card in self._board.piles_of(self._actor.index)["hand"] if card in entry_by_action]
        item_by_card = {card: self._card_item(entry_by_action[card]) for card in dict.fromkeys(hand)}
        other_entries = [entry for entry in entries if entry.action not in (*hand, WAIT)]
        return [
            *(item_by_card[card] for card in hand),
            Item(self._pack.text.end_turn, entry_by_action[WAIT]),
            *(self.action_item(entry) for entry in other_entries),
            self._piles_item(behind),
        ]

    def _card_item(self, entry: MenuEntry) -> Item:
        return replace(self.action_item(entry), is_card=True, art=card_art(self._pack, entry.action))

    def _piles_item(self, behind: Screen) -> Item:
        """Return the item that counts the cards outside the hand, and opens a page that lists them."""
        piles = self._board.piles_of(self._actor.index)
        discarded = len(piles["discard"]) + len(piles["played"])
        counts = tr("{left} to draw · {gone} discarded", left=len(piles["draw"]), gone=discarded)
        page = replace(background_of(behind), title=tr("Piles"), page=piles_page(self._board, self._actor.index))
        return Item(tr("Piles"), partial(_show_page, page), detail=(counts,))

    def card_funds_text(self) -> str:
        """Return how much the actor has of each pool that its cards cost, such as "3 energy"."""
        pool_ids: list[str] = []
        for pile in self._board.piles_of(self._actor.index).values():
            for card in pile:
                pool_ids.extend(self._pack.actions[card].cost)
        return " · ".join(
            self._pack.rules.pools[pool_id].format_amount(pool_value(self._battle, self._actor, pool_id))
            for pool_id in dict.fromkeys(pool_ids)
        )

    # Actions

    def action_item(self, entry: MenuEntry) -> Item:
        """Return the item for an action, with its cost and what to expect of it. Its value is the entry."""
        action = self._pack.rules.actions[entry.action].definition
        queue = self._queue_after(entry.options[0]) if entry.options else ()
        facts = [*self._facts_about(action, entry), *self._queue_facts(queue)]
        return Item(
            action.name,
            entry,
            note=self._cost_note(action),
            detail=non_empty(" · ".join(facts), action.description),
            refusal=entry.refusal,
            color=action_color(self._pack, action),
            queue=queue,
        )

    def _cost_note(self, action: Action) -> str:
        """Return how many of an item are left, or how many uses of an action, or else what the action costs."""
        if action.item:
            return f"x{pool_value(self._battle, self._actor, action.id):g}"
        if action.uses:
            uses_left = max(0, action.uses - self._actor.spent.get(action.id, 0))
            return f"{uses_left}/{action.uses}"
        return cost_text(self._pack, action)

    def _facts_about(self, action: Action, entry: MenuEntry) -> list[str]:
        """Return an action's own numbers and its preview. A card's description has the numbers already."""
        preview = self._preview_common_to_all_targets(entry)
        if self._battle.roster.has_cards and action.description:
            never_misses = tr("{chance} to hit", chance="100%")
            return [fact for fact in preview if fact != never_misses]
        return [*action_facts(self._pack, action), *preview]

    def _preview_common_to_all_targets(self, entry: MenuEntry) -> list[str]:
        """Return those parts of an action's preview that hold whichever target it hits."""
        options = entry.options
        rule = self._pack.rules.actions[entry.action]
        if options and rule.area:  # its one option names no target, so each fighter that it reaches is previewed
            reached = rule.selector.candidates(Context(self._battle, self._actor, self._actor, rule))
            options = tuple(Option(entry.action, fighter.index) for fighter in reached)
        previews = [self._preview(option) for option in options[:_MAX_PREVIEWED_TARGETS]]
        if not previews:
            return []
        return [fact for fact in previews[0] if all(fact in preview for preview in previews)]

    def _preview(self, option: Option) -> list[str]:
        """Return the lines that tell the player what an option would do."""
        with_hints = self._session.settings.hints  # read each time, since the player can pause and change it
        return preview_option(self._battle, self._board, self._actor.index, option, with_hints=with_hints)

    def _queue_after(self, option: Option) -> tuple[int, ...]:
        """Return who would have the next turns after an option, if turns go by gauges."""
        if not self._battle.roster.has_gauges or self._request.kind != TURN:
            return ()
        return tuple(upcoming_turns_after(self._battle, self._actor.index, option))

    def _queue_facts(self, queue: tuple[int, ...]) -> list[str]:
        """Name who would go next, if that differs from the order that is on the board."""
        names = self._board.queue_text(queue, max_names=_MAX_TURNS_NAMED)
        if names == self._board.queue_text(max_names=_MAX_TURNS_NAMED):
            return []
        return [tr("Then {names}", names=names)]

    # Targets

    def target_item(self, option: Option, *, as_card: bool) -> Item:
        """Return the item for an option's target. Its value is the option.

        A button previews the action on that target. A card, which is for a fighter who may be off the field, describes
        the fighter instead.
        """
        assert option.target is not None
        if self._board.is_unseen(option.target):
            return Item("?", option, detail=(tr("It has not been seen yet."),))
        target = self._battle.fighters[option.target]
        item = Item(
            self._board.name(target.index),
            option,
            note=health_text(target.hp, target.max_hp),
            gauge=target.hp / target.max_hp,
            badges=self._board.badges(target.index),
            fighter=target.index,
            queue=self._queue_after(option),
        )
        if not as_card:
            return replace(item, detail=non_empty(" · ".join(self._preview(option))))
        sends_it_in = self._battle.rules.actions[option.action].selector.reserves_only
        return replace(
            item,
            detail=non_empty(", ".join(self._known_action_names(target))),
            art=target.derived.art,
            facts=self._matchup_facts(target) if sends_it_in else (),
        )

    def _known_action_names(self, fighter: Fighter) -> list[str]:
        """Name a fighter's actions other than switching; or, if it keeps secrets, only those that it has shown."""
        if self._battle.roster.has_secrets and fighter.side in self._board.hidden_sides:
            return [action.name for action in self._observation.fighters[fighter.index].actions]
        return [action.definition.name for action in fighter.derived.actions if not action.selector.reserves_only]

    def foes_on_field(self) -> list[Fighter]:
        """Return the opponents who are on the field and standing."""
        foes = [fighter for fighter in self._battle.fighters if fighter.side != self._observation.side]
        return [foe for foe in foes if foe.slot != NO_SLOT and foe.standing]

    def _matchup_facts(self, reserve: Fighter) -> tuple[Fact, ...]:
        """Return the share of health that a reserve and the first foe would take from each other in their best blows.

        The foe is judged only by what it has shown.
        """
        foes = self.foes_on_field()
        if not foes or not reserve.standing:
            return ()
        foe = foes[0]
        share_dealt = best_attack_damage(self._battle, reserve, foe) / foe.hp
        share_taken = best_attack_damage(self._battle, foe, reserve) / reserve.hp
        return (
            (tr("Deals about"), f"{share_dealt:.0%}"),
            (tr("Takes about"), f"{share_taken:.0%}"),
        )


def _show_page(page: Screen) -> Flow[None]:
    yield page
