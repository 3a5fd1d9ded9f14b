"""The Pokémon game: the standard one, with a quick battle whose teams the players build."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from duelkit.agents import HUMAN
from duelkit.campaign.state.party import Party
from duelkit.engine.base.dice import Dice, derive_seed
from duelkit.engine.definitions.scenarios import Side
from duelkit.packs import Pack, load
from duelkit.support.language import tr, tr_noop
from duelkit.ui.flows.adventure.menu_items import unit_item
from duelkit.ui.flows.game import StandardGame
from duelkit.ui.shell.screens import Adjustment, Flow, Item, Menu, back_item, index_of_value
from duelkit.ui.shell.session import Session

_CONFIRM = object()  # the value of the item that ends a menu of choices


class _Opponent(NamedTuple):
    """Someone to have a quick battle against. Its texts are translated as they are shown."""

    agent: str
    name: str
    description: str
    art: str


_OPPONENTS = (
    _Opponent("random", tr_noop("Computer: easy"), tr_noop("Picks its moves at random."), "trainer_scout"),
    _Opponent("erratic", tr_noop("Computer: normal"), tr_noop("Usually finds the best move."), "trainer_blue"),
    _Opponent(
        "search", tr_noop("Computer: hard"), tr_noop("Thinks ahead, and switches when it pays."), "trainer_champion"
    ),
    _Opponent(HUMAN, tr_noop("A friend"), tr_noop("Two players at one screen."), "trainer_red"),
)


@dataclass
class _QuickBattleRules:
    """The two switches that the player sets before a quick battle."""

    are_teams_picked: bool = False  # by hand, and not at random
    is_simultaneous: bool = False

    @property
    def turn_order(self) -> str:
        """The id of the turn order that these rules call for."""
        return "simultaneous" if self.is_simultaneous else "alternating"


class Game(StandardGame):
    """The whole Pokémon game.

    Given `load("pokemon").match(red, blue)` as its pack, its quick battle is between those two trainers.
    """

    def __init__(self, pack: Pack | None = None, seed: int | None = None, session: Session | None = None) -> None:
        super().__init__(pack or load("pokemon"), seed, session)

    def quick_battle(self) -> Flow[None]:
        """Ask for an opponent, the rules and any hand-picked teams, and then play that battle."""
        if self.pack.preferred_scenario:  # the pack is a match, whose teams are settled
            yield from self.play_battles(self.pack)
            return
        opponent_agent = yield from self._choose_opponent()
        if opponent_agent is None:
            return
        rules = yield from self._choose_rules()
        if rules is None:
            return

        dice = Dice(derive_seed(self.next_seed(), "teams"))
        trainers = []
        for side, agent in zip(self.pack.scenario().sides, (HUMAN, opponent_agent), strict=True):
            trainer = self._create_trainer(side, agent)
            if rules.are_teams_picked and agent == HUMAN:
                unit_ids = yield from self._pick_team(trainer.name)
            else:
                unit_ids = self._random_team(dice)
            if unit_ids is None:
                return
            plugin = self.pack.plugin
            trainer.team = [plugin.character_class(unit_id).create(self.pack.world, unit_id) for unit_id in unit_ids]
            trainers.append(trainer)
        match = self.pack.match(*trainers, turn_order=rules.turn_order, backdrop=self._random_backdrop(dice))
        yield from self.play_battles(match)

    def _choose_opponent(self) -> Flow[str | None]:
        """The name of the agent that the player wants to face; None to go back."""
        items = [
            Item(tr(opponent.name), opponent.agent, detail=(tr(opponent.description),), art=opponent.art)
            for opponent in _OPPONENTS
        ]
        menu = Menu((*items, back_item()), "cards")
        agent: str | None = yield replace(self.background, title=tr("Who will you battle?"), menu=menu)
        return agent

    def _choose_rules(self) -> Flow[_QuickBattleRules | None]:
        """Let the player flip the rules' switches until they start; None if they go back."""
        rules = _QuickBattleRules()
        cursor = 0
        while True:
            start = Item(tr("Start"), _CONFIRM, detail=(tr("Level 50, with a few items each."),))
            items = (start, _teams_switch(rules), _turns_switch(rules), back_item())
            picked = yield replace(self.background, title=tr("Quick battle"), menu=Menu(items, "list", cursor))
            if picked is None:
                return None
            if picked is _CONFIRM:
                return rules
            adjustment: Adjustment = picked  # a step in either direction flips the switch
            if adjustment.value == "teams":
                rules.are_teams_picked = not rules.are_teams_picked
            else:
                rules.is_simultaneous = not rules.is_simultaneous
            cursor = index_of_value(items, adjustment.value)

    def _create_trainer(self, side: Side, agent: str) -> Party:
        """A trainer with the name, picture and items of a side of the default scenario, and no team yet."""
        trainer = self.pack.plugin.party_class.create(self.pack.world, side.name or tr("Trainer"))
        trainer.agent = agent
        trainer.art = side.art
        for item_id, count in side.pools.items():
            trainer.inventory[item_id] = int(count)
        return trainer

    def _random_team(self, dice: Dice) -> list[str]:
        """A full team of different species, from those that the default scenario draws its own teams from."""
        tag = self.pack.scenario().sides[0].team[0].tag
        species = dice.shuffled("team", self.pack.rules.book.units_by_tag[tag])
        return species[: self.pack.rules.ruleset.max_team]

    def _random_backdrop(self, dice: Dice) -> str:
        """The backdrop of any fight of the campaign; empty if none has one."""
        places = self.pack.world.places.values()
        backdrops = [place.backdrop for place in places if place.fight and place.backdrop]
        return dice.pick("place", backdrops) if backdrops else ""

    def _pick_team(self, trainer_name: str) -> Flow[list[str] | None]:
        """Let a player pick species, and unpick them, until they are ready. Returns them in order; None to go back."""
        ruleset = self.pack.rules.ruleset
        cards = [unit_item(self.pack, unit_id, unit_id) for unit_id in self.pack.units]
        if not ruleset.passives:
            cards = [replace(card, extra_detail="") for card in cards]  # which tells of an ability that would not work
        team: list[str] = []
        cursor = 0
        while True:
            items = [_mark_pick(card, team, ruleset.max_team) for card in cards]
            refusal = "" if team else tr("Pick at least one.")
            ready = Item(tr("Ready"), _CONFIRM, detail=(tr("Battle with this team."),), refusal=refusal)
            title = tr(
                "{name}, pick your team ({picked} of {most})",
                name=trainer_name,
                picked=len(team),
                most=ruleset.max_team,
            )
            picked = yield replace(
                self.background, title=title, menu=Menu((*items, ready, back_item()), "cards", cursor)
            )
            if picked is None:
                return None
            if picked is _CONFIRM:
                return team
            if picked in team:
                team.remove(picked)
            else:
                team.append(picked)
            ready_index = len(cards)
            cursor = ready_index if len(team) == ruleset.max_team else list(self.pack.units).index(picked)


def _teams_switch(rules: _QuickBattleRules) -> Item:
    """The menu item that switches between random and hand-picked teams."""
    if rules.are_teams_picked:
        setting = tr("Picked")
        explanation = tr("Choose up to four Pokémon.")
    else:
        setting = tr("Random")
        explanation = tr("Four random Pokémon each.")
    return Item(tr("Teams"), "teams", note=setting, detail=(explanation,), adjustable=True)


def _turns_switch(rules: _QuickBattleRules) -> Item:
    """The menu item that switches between alternating and simultaneous turns."""
    if rules.is_simultaneous:
        setting = tr("Simultaneous")
        explanation = tr("Both choose in secret. Priority and speed decide who goes first.")
    else:
        setting = tr("Alternating")
        explanation = tr("Trainers take it in turns. Speed raises the chance of a critical hit.")
    return Item(tr("Turns"), "turns", note=setting, detail=(explanation,), adjustable=True)


def _mark_pick(card: Item, team: list[str], max_team: int) -> Item:
    """A species' card with its number in the team if it is picked, or with a refusal if there is no room for it."""
    if card.value in team:
        return replace(card, note=tr("No. {index}", index=team.index(card.value) + 1))
    if len(team) == max_team:
        return replace(card, refusal=tr("Your team is full."))
    return card
