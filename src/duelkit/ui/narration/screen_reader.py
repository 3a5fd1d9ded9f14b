"""Screens in plain sentences, for a screen reader or for anyone who reads them without their pictures."""

from collections.abc import Iterable

from duelkit.campaign.notices import MemberView
from duelkit.support.language import tr
from duelkit.ui.narration.board import Board, health_text

_SENTENCE_ENDINGS = (".", "!", "?", ":")


def join_sentences(parts: Iterable[str]) -> str:
    """Join phrases into a paragraph. Empty ones are left out, and each gets a full stop if it needs one."""
    ended = [part if part.endswith(_SENTENCE_ENDINGS) else f"{part}." for part in parts if part]
    return " ".join(ended).replace(" · ", ", ")


def board_in_words(board: Board) -> list[str]:
    """Describe a battle in lines: the round, the coming turns, and then each side followed by its fighters."""
    field_conditions = [badge.text for badge in board.condition_badges(None)]
    lines = [join_sentences([board.round_text(), *field_conditions])]
    if board.queue:
        lines.append(tr("Next turns: {queue_text}.", queue_text=board.queue_text()))
    for side in (0, 1):
        lines.append(_side_in_words(board, side))
        lines.extend(_fighter_in_words(board, index) for index in board.on_field(side))
    return lines


def _side_in_words(board: Board, side: int) -> str:
    conditions = [badge.text for badge in board.condition_badges(side)]
    summary = ", ".join([board.sides[side], *board.pool_texts(side), *conditions])
    return join_sentences([summary])


def _fighter_in_words(board: Board, index: int) -> str:
    """Describe a fighter, as in "Wasp: 6 of 9 health. Poisoned. Next: Sting (3)."."""
    fighter = board.fighters[index]
    health = health_text(fighter.hp, fighter.max_hp).replace("/", " of ")
    parts = [
        tr("{name}: {replace} health", name=board.name(index), replace=health),
        ", ".join(badge.text for badge in board.badges(index)),
    ]
    if intent := board.intent(index):
        parts.append(tr("Next: {intent}", intent=intent))
    return join_sentences(parts)


def party_in_words(party: Iterable[MemberView]) -> str:
    """Describe a party's health in one line, such as "Ada 12/20 (3 mana) · Newt 8/8"."""
    return " · ".join(_member_in_words(member) for member in party)


def _member_in_words(member: MemberView) -> str:
    text = f"{member.name} {health_text(member.hp, member.max_hp)}"
    return f"{text} ({member.pools})" if member.pools else text
