"""Tasks, which are what is still to happen in a run, and the choices with which a player answers some of them."""

from typing import NamedTuple


class Task(NamedTuple):
    """Something that is still to happen in a run.

    A run keeps a stack of tasks, and saves store them as they are. `kind` says what the other fields mean.

    The run carries out these kinds by itself:

        onward    Offer the roads in `options`.
        enter     Arrive at the place `what`.
        meet      Start the place's fight, if it has one. `amount` is 1 once the party has been lined up.
        spoils    Give the experience for a win over foes whose levels add up to `amount`.
        go_on     Carry on after a defeat. `amount` is 1 if the defeat was in a battle.
        leave     Give the place's gifts, and open its shop, its map and its roads.
        return    Come back to the place `what` after a visit. `options` are the backdrop and the tune to restore.
        floor     Come back to the generated map after one of its stops.
        scene     Run one step of the script `what`; see `RunState.scene_tasks`.
        find      Receive `amount` of the thing `what`.
        grow      Raise member `who` towards a total experience of `amount`.
        learn     Have member `who` learn the action `what`.
        recruit   Recruit the unit `what`, at level `amount` if that is not 0.
        join      Move a newcomer from the store to the team. `amount` others entered the store after it.
        ripen     Evolve the members who are ready.
        offer     Draw offers from the rewards in `options`. `amount` is 1 to show them all.
        victory   End the run as won, unless endless play is on offer.
        defeat    End the run as lost.

    These kinds are decisions, which wait for a `Choice`:

        starter   Pick a starter. `what` is the only one on offer, if it is given.
        path      Pick one of the roads in `options`, or a spot in the town.
        route     Pick the next stop on the generated map.
        line_up   Pick the member who takes position `who` on the field.
        battle    Play `run.battle`, and then conclude it.
        ask       Answer a script's question. The other fields are as for `scene`.
        someone   Pick the member whom a script's effect is for. The other fields are as for `scene`.
        reward    Pick one of the offers in `options`.
        perk      Pick one of the perks in `options` for member `who`.
        teach     Pick the member who learns the action `what`.
        forget    Pick the action that member `who` gives up for `what`.
        dismiss   Pick the member who makes room for a recruit. The other fields are as for `recruit`.
        crowded   Pick the member who waits in the store, as the team is full. `amount` is as for `join`.
        gear      Pick the member who wears the gear `what`.
        deal      Pick the deck that takes `amount` of the card `what`.
        upgrade   Pick a card to upgrade.
        thin      Pick a card to give up.
        shop      Buy and sell. If `amount` is 1, only the wares in `options` are on show.
        finale    Retire, or go on to endless play.
    """

    kind: str
    what: str = ""
    who: int = -1
    amount: int = 0
    options: tuple[str, ...] = ()


# The decisions at which the party is in camp: it picks where to go, and may first use items and change its gear.
CAMP_DECISIONS = ("path", "route")


class Choice(NamedTuple):
    """A player's answer to a decision, such as `Choice("equip", "sword", 0)`."""

    verb: str
    what: str = ""  # an id
    who: int = -1  # an index into the team, the store or the stops of a map


SKIP = Choice("skip")
CONCLUDE = Choice("conclude")  # applies the outcome of a battle that has ended
