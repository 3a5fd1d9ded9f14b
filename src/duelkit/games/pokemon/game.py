"""The Pokémon game: the standard one, with a quick battle whose teams the players build."""

from dataclasses import replace

from duelkit.campaign.state.party import Party
from duelkit.engine.base.dice import Dice, derive_seed
from duelkit.packs import Pack, load
from duelkit.support.language import later, tr
from duelkit.ui.flows.adventure.menu_items import unit_item
from duelkit.ui.flows.game import StandardGame
from duelkit.ui.shell.screens import Flow, Item, Menu, back
from duelkit.ui.shell.session import Session

_OPPONENTS = (
    Item(later("Computer: easy"), "random", detail=(later("Picks its moves at random."),), art="trainer_scout"),
    Item(later("Computer: normal"), "erratic", detail=(later("Usually finds the best move."),), art="trainer_blue"),
    Item(
        later("Computer: hard"),
        "search",
        detail=(later("Thinks ahead, and switches when it pays."),),
        art="trainer_champion",
    ),
    Item(later("A friend"), "human", detail=(later("Two players at one screen."),), art="trainer_red"),
)
_TURNS = {
    "alternating": later("Trainers take it in turns. Speed raises the chance of a critical hit."),
    "simultaneous": later("Both choose in secret. Priority and speed decide who goes first."),
}
_TEAMS = {"random": later("Four random Pokémon each."), "picked": later("Choose up to four Pokémon.")}
RULE_NAMES = (
    later("Teams"),
    later("Random"),
    later("Picked"),
    later("Turns"),
    later("Alternating"),
    later("Simultaneous"),
)


class Game(StandardGame):
    """With `load("pokemon").match(red, blue)` as its pack, its quick battle is between those two trainers."""

    def __init__(self, pack: Pack | None = None, seed: int | None = None, session: Session | None = None) -> None:
        super().__init__(pack or load("pokemon"), seed, session)

    def quick_battle(self) -> Flow[None]:
        if self.pack.preferred:
            yield from self.play_battles(self.pack)
            return
        rivals = (replace(item, label=tr(item.label), detail=(tr(item.detail[0]),)) for item in _OPPONENTS)
        opponent = yield replace(self.place, title=tr("Who will you battle?"), menu=Menu((*rivals, back()), "cards"))
        if opponent is None or (rules := (yield from self._choose_rules())) is None:
            return
        dice, trainers = Dice(derive_seed(self.next_seed(), "teams")), []
        for side, agent in zip(self.pack.scenario().sides, ("human", opponent), strict=True):
            trainer = self.pack.plugin.party_class.create(self.pack.world, side.name or tr("Trainer"))
            trainer.agent, trainer.art = agent, side.art
            for item, count in side.pools.items():
                trainer.inventory[item] = int(count)
            if not (yield from self._fill_team(trainer, rules["teams"] == "picked" and agent == "human", dice)):
                return
            trainers.append(trainer)
        places = self.pack.world.encounters.values()
        backdrop = dice.pick("place", [place.backdrop for place in places if place.team and place.backdrop] or [""])
        yield from self.play_battles(self.pack.match(*trainers, turn_order=rules["turns"], backdrop=backdrop))

    def _choose_rules(self) -> Flow[dict[str, str] | None]:
        choices, cursor = {"teams": _TEAMS, "turns": _TURNS}, 0
        rules = {name: next(iter(values)) for name, values in choices.items()}
        while True:
            items = [Item(tr("Start"), "start", detail=(tr("Level 50, with a few items each."),))]
            items += [
                Item(tr(k.title()), k, tr(v.title()), (tr(choices[k][v]),), adjustable=True) for k, v in rules.items()
            ]
            match (yield replace(self.place, title=tr("Quick battle"), menu=Menu((*items, back()), "list", cursor))):
                case name, _:
                    cursor = 1 + list(rules).index(name)
                    rules[name] = next(value for value in choices[name] if value != rules[name])
                case answer:
                    return rules if answer else None

    def _fill_team(self, trainer: Party, by_hand: bool, dice: Dice) -> Flow[bool]:
        most, picked = self.pack.rules.ruleset.max_team, list[str]()
        cards, cursor = [unit_item(self.pack, unit, unit) for unit in self.pack.units] if by_hand else [], 0
        cards = cards if self.pack.rules.ruleset.passives else [replace(card, aside="") for card in cards]
        while by_hand:
            items = [
                replace(card, note=tr("No. {index}", index=picked.index(card.value) + 1))
                if card.value in picked
                else card
                for card in cards
            ]
            items = [
                replace(i, refusal=tr("Your team is full.")) if len(picked) == most and not i.note else i for i in items
            ]
            ready = Item(
                tr("Ready"),
                True,
                detail=(tr("Battle with this team."),),
                refusal="" if picked else tr("Pick at least one."),
            )
            title = tr("{name}, pick your team ({picked} of {most})", name=trainer.name, picked=len(picked), most=most)
            answer = yield replace(self.place, title=title, menu=Menu((*items, ready, back()), "cards", cursor))
            if answer is None:
                return False
            if answer is True:
                break
            picked = [unit for unit in picked if unit != answer] if answer in picked else [*picked, answer]
            cursor = len(cards) if len(picked) == most else list(self.pack.units).index(answer)
        tag = self.pack.scenario().sides[0].team[0].tag
        units = picked or dice.shuffled("team", self.pack.rules.book.tagged[tag])[:most]
        trainer.team = [self.pack.plugin.character_class(unit).create(self.pack.world, unit) for unit in units]
        return True
