"""The stage loop on screen: chase, duel, escape and chase again, and the results."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from duelkit.agents import HUMAN
from duelkit.campaign.definitions import Speech
from duelkit.engine.definitions.content import Unit
from duelkit.games.dash.attempt import Attempt, EndlessRun, RunSession
from duelkit.games.dash.earnings import rank_of
from duelkit.games.dash.running.autopilot import Autopilot
from duelkit.games.dash.screens.cards import price_text, wallet_text
from duelkit.games.dash.screens.live import LiveChase
from duelkit.games.dash.screens.rows import chase_by_rows
from duelkit.support.language import tr, trn
from duelkit.ui.flows.adventure.menu_items import art_of
from duelkit.ui.flows.battle import battle_place, fight
from duelkit.ui.shell.screens import Figure, Flow, Item, Menu, Screen
from duelkit.ui.shell.session import Session


def _place(outing: RunSession) -> Screen:
    return Screen(pack=outing.catalogue.pack, backdrop=outing.zone.backdrop, tune=outing.zone.tune)


def _team_figures(outing: RunSession, pose: str) -> tuple[Figure, ...]:
    units = [outing.catalogue.pack.units[outing.catalogue.cards[card].units[0]] for card in outing.team.main]
    cards = [Figure(art_of(unit), (index + 1) / (len(units) + 1), pose) for index, unit in enumerate(units)]
    return (*cards, *(Figure(pet.form, 0.9, pose, 0.5) for pet in outing.profile.garden.pets if pet.comes_along))


def _scene(place: Screen, speeches: tuple[Speech, ...]) -> Iterable[Screen]:
    cast = list(dict.fromkeys(speech.art for speech in speeches if speech.art))
    for speech in speeches:
        poses = ((art, "talk" if art == speech.art else "idle") for art in cast)
        figures = tuple(Figure(art, (index + 1) / (len(cast) + 1), pose) for index, (art, pose) in enumerate(poses))
        yield replace(place, figures=figures, speaker=speech.who, text=speech.say)


def _chase(session: Session, outing: RunSession, live: LiveChase, by_rows: bool) -> Flow[bool]:
    """Whether it reached the end of the track."""
    chase, place = outing.chase, _place(outing)
    while True:
        if not (session.text_only or by_rows):
            yield replace(place, live=live)
        elif live.pilot:
            Autopilot(chase).run()
        else:
            yield from chase_by_rows(session, place, chase)
        if chase.finished:
            return True
        offer = (trn("You have {count} red ring.", "You have {count} red rings.", chase.red_rings),)
        go_on = Item(tr("Use a red ring"), True, detail=offer, refusal="" if chase.red_rings else tr("You have none."))
        menu = Menu((go_on, Item(tr("Give up"), False)), cursor=0 if chase.red_rings else 1)
        figures = () if chase.has_fallen else (Figure(chase.leader.derived.art, 0.5, "faint"),)
        if not (yield replace(place, tune="", banner=tr("Game over"), figures=figures, text=chase.crash, menu=menu)):
            return False
        outing.use_continue()
        live.resume()


def _quarry(attempt: Attempt) -> Unit:
    return max((attempt.catalogue.pack.units[foe.unit or ""] for foe in attempt.enemies), key=lambda unit: unit.size)


def _duel(session: Session, attempt: Attempt, pilot: bool) -> Flow[None]:
    pack, edge = attempt.catalogue.pack, attempt.edge
    if edge:
        figures = _team_figures(attempt, "cheer")
        yield replace(
            _place(attempt), banner=edge.name, figures=figures, text=tr("A quick catch!"), detail=edge.description
        )
    duel = battle_place(pack, attempt.zone.backdrop, "boss" if _quarry(attempt).size > 1 else "battle")
    agents = attempt.agents("planner" if pilot else HUMAN)
    yield from fight(session, pack, attempt, agents, duel, opening=tr("Caught up! {foes} turn to fight."))
    attempt.end_duel()
    if attempt.won is None:
        yield replace(_place(attempt), text=tr("After them! They keep their wounds, and you keep your rings."))


def play_stage(
    session: Session, attempt: Attempt, pilot: bool = False, by_rows: bool = False, is_new: bool = True
) -> Flow[bool]:
    """Whether to try it again at once. One that has had a chase already goes on in its duel."""
    stage, place = attempt.stage, _place(attempt)
    for screen in _scene(place, stage.before if is_new else ()):
        yield screen
    if attempt.chases:
        yield from _duel(session, attempt, pilot)
    while attempt.won is None:
        live = LiveChase(
            attempt.begin_chase(), attempt.zone, art_of(_quarry(attempt)), stage.tips, pilot, stage.egg or ""
        )
        if not (yield from _chase(session, attempt, live, by_rows)):
            break
        attempt.begin_duel()
        yield from _duel(session, attempt, pilot)
    for screen in (*_scene(place, stage.after if attempt.won else ()), *([] if pilot else _takings(attempt))):
        yield screen
    rank = rank_of(attempt.profile, attempt.showing) if attempt.won else None
    banner = tr("Stage clear!") if attempt.won else tr("Stage failed")
    results = _results(
        attempt, f"{banner} {tr('Rank {name}', name=rank.name)}" if rank else banner, bool(attempt.won), pilot
    )
    again, on = Item(tr("Try again"), True), Item(tr("Continue"), False)
    return bool((yield results if pilot else replace(results, menu=Menu((on, again) if attempt.won else (again, on)))))


def _takings(attempt: Attempt) -> Iterator[Screen]:
    catalogue, showing = attempt.catalogue, attempt.showing
    if attempt.freed:
        kinds = Counter(attempt.freed)
        figures = tuple(Figure(name, (index + 1) / (len(kinds) + 1), "cheer", 0.7) for index, name in enumerate(kinds))
        animals = ", ".join(
            f"{catalogue.animals[name].name} x{count}" for name, count in kinds.items() if name in catalogue.animals
        )
        yield replace(_place(attempt), figures=figures, text=tr("Freed, and off to the Zoo!"), detail=animals)
    if attempt.won:
        how = tr(
            "Caught at {share} of the track. Hits: {hits}. Robots: {robots}. Turns: {turns}.",
            share=f"{showing.catch:.0%}",
            hits=int(showing.hits),
            robots=int(showing.robots),
            turns=int(showing.turns),
        )
        lines = [f"{earning.reason}: {price_text(catalogue, earning.pays)}" for earning in attempt.earnings]
        lines += [] if showing.in_time else [tr("A win in time would have paid a bonus, a rank and missions.")]
        yield replace(_place(attempt), title=tr("Earnings"), page=(how, *lines))


def _results(outing: RunSession, banner: str, happy: bool, pilot: bool = False) -> Screen:
    kept = trn("{count} ring left.", "{count} rings left.", outing.banked)
    detail = [tr("You now have {things}.", things=wallet_text(outing.profile))]
    detail += [tr("Something stirs in the garden!")] if outing.profile.garden.ready() else []
    return replace(
        _place(outing),
        tune="",
        jingle="win" if happy else "lose",
        banner=banner,
        seed=outing.seed,
        figures=_team_figures(outing, "cheer" if happy else "faint"),
        text=kept if pilot else trn("{count} ring banked.", "{count} rings banked.", outing.banked),
        detail=tr("The autopilot earns you nothing.") if pilot else " ".join(detail),
    )


def play_endless(session: Session, run: EndlessRun, by_rows: bool = False) -> Flow[None]:
    best = run.profile.best_distance
    yield from _chase(session, run, LiveChase(run.chase, run.zone), by_rows)
    yield _results(
        run, f"{run.distance:,} m" + (tr(": a new best!") if run.distance > best else ""), run.distance > best
    )
