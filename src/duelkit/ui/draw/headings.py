"""The words at the top of a screen: a heading with the party's state, a game's logo, or a banner."""

from duelkit.campaign.notices import MemberView
from duelkit.ui.draw.canvas import INK, WARNING, WHITE, Canvas, ease_out, progress_between
from duelkit.ui.draw.shapes import Rect
from duelkit.ui.draw.widgets import draw_health_bar
from duelkit.ui.narration.board import health_text

_MAX_MEMBERS = 6
_MAX_MEMBER_WIDTH = 190
_POOLS_COLOR = "#9fd0ff"
_BANNER_DROP_SECONDS = 0.4


def draw_heading(canvas: Canvas, text: str) -> None:
    """Draw a heading, and to its right the party's health and the status, if the screen has them."""
    screen = canvas.screen
    status_width = _draw_status(canvas) if screen.status else 0
    party_width = min(_MAX_MEMBER_WIDTH * len(screen.party), 620)
    if screen.party:
        _draw_party(canvas, Rect(1234 - status_width - party_width, 20, party_width, 64))
    if screen.status or screen.party:
        canvas.draw_text(text, Rect(40, 22, 1184 - status_width - party_width, 60), 40, outline=INK)
    else:
        canvas.draw_text(text, Rect(40, 22, 1200, 60), 40, align="centre", outline=INK)


def _draw_status(canvas: Canvas) -> float:
    """Draw the screen's status, such as the player's money, in the top right corner. Return the width that it takes."""
    status = canvas.screen.status
    max_width = 220 if canvas.screen.party else 420
    width = min(max_width, round(canvas.text_width(status, max(20, canvas.legible_size))) + 40)
    pill = Rect(1240 - width, 32, width, 42)
    canvas.draw_panel(pill, radius=21)
    canvas.draw_text(status, pill.inset(14, 0), 20, canvas.look.accent, align="centre")
    return width


def _draw_party(canvas: Canvas, area: Rect) -> None:
    """Draw a plate for each member of the party, in a row that ends at the right of `area`."""
    members = canvas.screen.party[:_MAX_MEMBERS]
    width = min(_MAX_MEMBER_WIDTH, area.w // len(members))
    for column, member in enumerate(members):
        left = area.right - (len(members) - column) * width
        _draw_member(canvas, member, Rect(left, area.y, width - 6, area.h))


def _draw_member(canvas: Canvas, member: MemberView, plate: Rect) -> None:
    """Draw a party member's name, health bar, health and pools."""
    canvas.draw_panel(plate, radius=12)
    inner = plate.inset(10, 4)
    color = WHITE if member.hp else WARNING
    canvas.draw_text(member.name, inner.strip(0, 22), 17, color, may_enlarge=False)
    draw_health_bar(canvas, inner.strip(24, 9), member.hp / member.max_hp)

    line = inner.strip(34, 22)
    health = health_text(member.hp, member.max_hp)
    health_width = canvas.draw_text(health, line, 18, color, align="right", may_enlarge=False)
    canvas.draw_text(member.pools, line._replace(w=line.w - health_width - 6), 16, _POOLS_COLOR, may_enlarge=False)


def draw_logo(canvas: Canvas) -> None:
    """Draw the screen's title in large, floating letters with a shadow, and the subtitle below it."""
    screen = canvas.screen
    box = Rect(60, 52 + canvas.oscillate(amplitude=5, speed=1.6), 1160, 130)
    shadow_box = box._replace(y=box.y + 8)
    canvas.draw_text(screen.title, shadow_box, 100, INK, align="centre", outline=INK)
    canvas.draw_text(screen.title, box, 100, canvas.look.accent, align="centre", outline=INK)
    canvas.draw_text(screen.subtitle, Rect(100, 196, 1080, 40), 25, align="centre", outline=INK)


def draw_battle_title(canvas: Canvas) -> None:
    """Draw the title of a menu that is open over a battle, such as "Paused", below the name plates."""
    canvas.draw_text(canvas.screen.title, Rect(440, 170, 400, 80), 64, canvas.look.accent, align="centre", outline=INK)


def draw_banner(canvas: Canvas) -> None:
    """Draw the screen's banner, such as "Victory!", which drops in from above."""
    dropped = 1 if canvas.reduced_motion else ease_out(progress_between(canvas.snapshot.age, 0, _BANNER_DROP_SECONDS))
    box = Rect(90, 50 - 120 * (1 - dropped), 1100, 120)
    canvas.draw_text(canvas.screen.banner, box, 92, canvas.look.accent, align="centre", outline=INK)
