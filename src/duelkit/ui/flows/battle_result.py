"""The screen that follows a battle outside any campaign."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from duelkit.engine.base.events import FighterState
from duelkit.engine.base.requests import Outcome
from duelkit.engine.mechanics.descriptions import describe_battle
from duelkit.engine.mechanics.state import GONE, SUPPORT
from duelkit.engine.play.battle import Battle
from duelkit.packs import Pack
from duelkit.support.language import tr, trn
from duelkit.ui.shell.screens import Figure, Screen, background_of, evenly_spaced

_MAX_FIGURES = 5


def result_screen(pack: Pack, background: Screen, battle: Battle, human_sides: Collection[int]) -> Screen:
    """Announce how a battle ended: as a victory or a defeat if people played just one side, or else by its winner."""
    outcome = battle.outcome
    assert outcome is not None
    state = describe_battle(battle)
    has_one_human_side = len(human_sides) == 1

    if outcome.winner is None:
        banner = tr("Escaped") if outcome.reason in ("fled", "round_limit") else tr("Draw")
        jingle = ""
        figures = _team_figures(state.fighters, side=0, cheering=True)
    elif has_one_human_side and outcome.winner not in human_sides:
        banner = tr("Defeat")
        jingle = "lose"
        figures = _team_figures(state.fighters, side=1 - outcome.winner, cheering=False)
    else:
        banner = tr("Victory!") if has_one_human_side else tr("Winner: {side}", side=state.sides[outcome.winner])
        jingle = "win"
        figures = _team_figures(state.fighters, side=outcome.winner, cheering=True)

    text = _length_text(pack, outcome)
    if outcome.caught:
        names = ", ".join(state.fighters[index].name for index in outcome.caught)
        text += " " + tr("Caught: {names}.", names=names)
    return replace(background_of(background), tune="", jingle=jingle, banner=banner, figures=figures, text=text)


def _team_figures(fighters: Sequence[FighterState], *, side: int, cheering: bool) -> tuple[Figure, ...]:
    """Stand a side's fighters in a row. Those who are down never cheer."""
    team = [fighter for fighter in fighters if fighter.side == side and fighter.zone not in (SUPPORT, GONE)]
    shown = team[:_MAX_FIGURES]
    figures = []
    for fighter, x in zip(shown, evenly_spaced(len(shown)), strict=True):
        pose = "cheer" if cheering and fighter.hp > 0 else "faint"
        figures.append(Figure(fighter.art, x, pose))
    return tuple(figures)


def _length_text(pack: Pack, outcome: Outcome) -> str:
    """Say how long the battle lasted, in the pack's own word for a round if it has one."""
    if pack.text.round == tr("Round"):
        return trn("The battle lasted {count} round.", "The battle lasted {count} rounds.", outcome.rounds)
    word = pack.text.round.lower()
    return trn("The battle lasted {count} {word}.", "The battle lasted {count} {word}s.", outcome.rounds, word=word)
