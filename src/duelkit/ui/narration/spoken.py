"""Screens in plain sentences, for whoever reads them without their pictures."""

from collections.abc import Iterable

from duelkit.campaign.tasks import MemberView
from duelkit.support.language import tr
from duelkit.ui.narration.board import Board, health_text


def sentences(parts: Iterable[str]) -> str:
    ended = (part if part.endswith((".", "!", "?", ":")) else f"{part}." for part in parts if part)
    return " ".join(ended).replace(" · ", ", ")


def board_in_words(board: Board) -> list[str]:
    lines = [sentences([board.round_text(), *(badge.text for badge in board.place_badges(None))])]
    lines += [tr("Next turns: {queue_text}.", queue_text=board.queue_text())] if board.queue else []
    for side in (0, 1):
        lines.append(
            sentences([", ".join([board.sides[side], *board.purse(side), *(b.text for b in board.place_badges(side))])])
        )
        for index in board.on_field(side):
            fighter, intent = board.fighters[index], board.intent(index)
            health = tr(
                "{name}: {replace} health",
                name=board.name(index),
                replace=health_text(fighter.hp, fighter.max_hp).replace("/", " of "),
            )
            badges = ", ".join(badge.text for badge in board.badges(index))
            lines.append(sentences([health, badges, intent and tr("Next: {intent}", intent=intent)]))
    return lines


def party_in_words(party: Iterable[MemberView]) -> str:
    return " · ".join(
        f"{member.name} {health_text(member.hp, member.max_hp)}" + (member.pools and f" ({member.pools})")
        for member in party
    )
