"""The stage loop on screen: chase, duel, escape and chase again, and the results."""

from collections.abc import Iterable
from dataclasses import replace

from duelkit.agents import HUMAN
from duelkit.campaign.definitions import Speech
from duelkit.games.dash.attempt import Attempt, EndlessRun, Outing
from duelkit.games.dash.autopilot import Autopilot
from duelkit.games.dash.collection import wallet_text
from duelkit.games.dash.definitions import Zone
from duelkit.games.dash.live import LiveChase
from duelkit.games.dash.rows import chase_by_rows
from duelkit.language import tr, trn
from duelkit.ui.flows.adventure.describing import art_of
from duelkit.ui.flows.battle import battle_place, fight
from duelkit.ui.shell.screens import Figure, Flow, Item, Menu, Screen
from duelkit.ui.shell.session import Session


def _place(outing: Outing, zone: Zone) -> Screen:
    return Screen(pack=outing.catalogue.pack, backdrop=zone.backdrop, tune=zone.tune)


def _team_figures(outing: Outing, pose: str) -> tuple[Figure, ...]:
    units = [outing.catalogue.pack.units[outing.catalogue.cards[card].units[0]] for card in outing.team.main]
    return tuple(Figure(art_of(unit), (index + 1) / (len(units) + 1), pose) for index, unit in enumerate(units))


def _scene(place: Screen, speeches: tuple[Speech, ...]) -> Iterable[Screen]:
    cast = list(dict.fromkeys(speech.art for speech in speeches if speech.art))
    for speech in speeches:
        poses = ((art, "talk" if art == speech.art else "idle") for art in cast)
        figures = tuple(Figure(art, (index + 1) / (len(cast) + 1), pose) for index, (art, pose) in enumerate(poses))
        yield replace(place, figures=figures, speaker=speech.who, text=speech.say)


def _chase(session: Session, outing: Outing, live: LiveChase, by_rows: bool) -> Flow[bool]:
    """Whether it reached the end of the track."""
    chase, place = outing.chase, _place(outing, live.view.zone)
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
        figures = (Figure(chase.leader.sheet.art, 0.5, "faint"),)
        if not (yield replace(place, tune="", banner=tr("Game over"), figures=figures, text=chase.crash, menu=menu)):
            return False
        outing.use_continue()
        live.resume()


def play_stage(session: Session, attempt: Attempt, pilot: bool = False, by_rows: bool = False) -> Flow[None]:
    stage, pack = attempt.stage, attempt.catalogue.pack
    zone = attempt.catalogue.zones[stage.zone]
    place = _place(attempt, zone)
    for screen in _scene(place, stage.before):
        yield screen
    while attempt.won is None:
        quarry = max((pack.units[foe.unit or ""] for foe in attempt.enemies), key=lambda unit: unit.size)
        live = LiveChase(attempt.begin_chase(), zone, art_of(quarry), stage.tips, pilot)
        if not (yield from _chase(session, attempt, live, by_rows)):
            break
        attempt.begin_duel()
        agents = attempt.agents("greedy" if pilot else HUMAN)
        duel = battle_place(pack, zone.backdrop, "boss" if quarry.size > 1 else "battle")
        yield from fight(session, pack, attempt, agents, duel, opening=tr("Caught up! {foes} turn to fight."))
        attempt.end_duel()
        if attempt.won is None:
            yield replace(place, text=tr("After them! They keep their wounds, and you keep your rings."))
    for screen in _scene(place, stage.after if attempt.won else ()):
        yield screen
    yield _results(attempt, place, tr("Stage clear!") if attempt.won else tr("Stage failed"), bool(attempt.won), pilot)


def _results(outing: Outing, place: Screen, banner: str, happy: bool, pilot: bool = False) -> Screen:
    return replace(
        place,
        tune="",
        jingle="win" if happy else "lose",
        banner=banner,
        seed=outing.seed,
        figures=_team_figures(outing, "cheer" if happy else "faint"),
        text=trn("{count} ring left.", "{count} rings left.", outing.banked)
        if pilot
        else trn("{count} ring banked.", "{count} rings banked.", outing.banked),
        detail=tr("The autopilot earns you nothing.")
        if pilot
        else tr("You now have {things}.", things=wallet_text(outing.profile)),
    )


def play_endless(session: Session, run: EndlessRun, by_rows: bool = False) -> Flow[None]:
    zones, best = list(run.catalogue.zones.values()), run.profile.best_distance
    live = LiveChase(run.chase, zones[run.seed % len(zones)])
    yield from _chase(session, run, live, by_rows)
    banner = f"{run.distance:,} m" + (tr(": a new best!") if run.distance > best else "")
    yield _results(run, _place(run, live.view.zone), banner, run.distance > best)
