"""The still screens round a chase and a duel: dialogue, the edge, the animals freed, the earnings and the result."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from duelkit.campaign.definitions import Speech
from duelkit.games.dash.attempt import Attempt, EndlessRun
from duelkit.games.dash.definitions import Edge
from duelkit.games.dash.earnings import rank_earned
from duelkit.games.dash.run_session import RunSession
from duelkit.games.dash.screens.common import money_text, wallet_text
from duelkit.support.language import tr, trn
from duelkit.ui.flows.adventure.menu_items import unit_art
from duelkit.ui.shell.screens import Figure, Flow, Screen

_PET_X = 0.9
_PET_SIZE = 0.5
_ANIMAL_SIZE = 0.7


def zone_screen(run: RunSession) -> Screen:
    """An empty screen with the backdrop and the tune of a run's zone."""
    return Screen(pack=run.catalogue.pack, backdrop=run.zone.backdrop, tune=run.zone.tune)


def show_dialogue(run: RunSession, speeches: Sequence[Speech]) -> Flow[None]:
    """Show a scene one speech at a time, with everyone who speaks in it standing in a row."""
    cast = list(dict.fromkeys(speech.art for speech in speeches if speech.art))
    for speech in speeches:
        listeners = _figures_in_a_row(cast, pose="idle")
        figures = [figure._replace(pose="talk") if figure.art == speech.art else figure for figure in listeners]
        yield replace(zone_screen(run), figures=tuple(figures), speaker=speech.who, text=speech.say)


def edge_screen(attempt: Attempt, edge: Edge) -> Screen:
    """The announcement of what a quick catch has earned."""
    figures = _team_figures(attempt, pose="cheer")
    text = tr("A quick catch!")
    return replace(zone_screen(attempt), banner=edge.name, figures=figures, text=text, detail=edge.description)


def freed_animals_screen(attempt: Attempt) -> Screen:
    """One of each kind of animal that the attempt freed, and how many there were."""
    animals = attempt.catalogue.animals
    counts = Counter(attempt.freed_animals)
    known_ids = [animal_id for animal_id in counts if animal_id in animals]  # a save may name one that has since gone
    return replace(
        zone_screen(attempt),
        figures=tuple(_figures_in_a_row(list(counts), pose="cheer", size=_ANIMAL_SIZE)),
        text=tr("Freed, and off to the Zoo!"),
        detail=", ".join(f"{animals[animal_id].name} x{counts[animal_id]}" for animal_id in known_ids),
    )


def earnings_screen(attempt: Attempt) -> Screen:
    """A page on how a won stage went, and on each thing that it paid for."""
    stats = attempt.stats
    summary = tr(
        "Caught at {share} of the track. Hits: {hits}. Robots: {robots}. Turns: {turns}.",
        share=f"{stats.catch:.0%}",
        hits=int(stats.hits),  # a resumed attempt has these as floats
        robots=int(stats.robots),
        turns=int(stats.turns),
    )
    lines = [f"{earning.reason}: {money_text(attempt.catalogue, earning.money)}" for earning in attempt.earnings]
    if not stats.in_time:
        lines.append(tr("A win in time would have paid a bonus, a rank and missions."))
    return replace(zone_screen(attempt), title=tr("Earnings"), page=(summary, *lines))


def stage_result_screen(attempt: Attempt) -> Screen:
    """The last screen of a stage: cleared, with its rank, or failed."""
    if not attempt.won:
        return _result_screen(attempt, tr("Stage failed"), is_success=False)
    banner = tr("Stage clear!")
    if rank := rank_earned(attempt.catalogue, attempt.stats):
        banner += " " + tr("Rank {name}", name=rank.name)
    return _result_screen(attempt, banner, is_success=True)


def demonstration_result_screen(attempt: Attempt) -> Screen:
    """The last screen of a stage that the autopilot played, which says that its rings are not kept."""
    return replace(
        stage_result_screen(attempt),
        text=trn("{count} ring left.", "{count} rings left.", attempt.rings_banked),
        detail=tr("The autopilot earns you nothing."),
    )


def endless_result_screen(run: EndlessRun, previous_best: int) -> Screen:
    """The last screen of an endless run, which is a success if it beat the best distance."""
    is_new_best = run.distance > previous_best
    banner = f"{run.distance:,} m"
    if is_new_best:
        banner += tr(": a new best!")
    return _result_screen(run, banner, is_success=is_new_best)


def _result_screen(run: RunSession, banner: str, *, is_success: bool) -> Screen:
    """The team under a banner, with the rings banked and the state of the wallet."""
    detail = tr("You now have {things}.", things=wallet_text(run.profile))
    if run.profile.garden.pets_ready_to_grow():
        detail += " " + tr("Something stirs in the garden!")
    return replace(
        zone_screen(run),
        tune="",
        jingle="win" if is_success else "lose",
        banner=banner,
        seed=run.seed,
        figures=_team_figures(run, pose="cheer" if is_success else "faint"),
        text=trn("{count} ring banked.", "{count} rings banked.", run.rings_banked),
        detail=detail,
    )


def _team_figures(run: RunSession, pose: str) -> tuple[Figure, ...]:
    """The first unit of each card of the Main Grid, with any pet that came along off to the side."""
    catalogue = run.catalogue
    units = [catalogue.pack.units[catalogue.cards[card_id].units[0]] for card_id in run.team.main]
    cards = _figures_in_a_row([unit_art(unit) for unit in units], pose=pose)
    pets = [Figure(pet.form, _PET_X, pose, _PET_SIZE) for pet in run.profile.garden.pets if pet.comes_along]
    return (*cards, *pets)


def _figures_in_a_row(arts: Sequence[str], *, pose: str, size: float = 1) -> list[Figure]:
    """Figures with these pictures, spaced evenly across the screen."""
    gaps = len(arts) + 1
    return [Figure(art, number / gaps, pose, size) for number, art in enumerate(arts, start=1)]
