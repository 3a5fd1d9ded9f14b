"""Shows the player how to control a chase: buttons on a touch screen, and otherwise the names of keys."""

from duelkit.games.dash.running.chase import Chase
from duelkit.support.language import tr
from duelkit.ui.draw.buttons import draw_control
from duelkit.ui.draw.canvas import INK, WHITE, Canvas
from duelkit.ui.draw.shapes import HEIGHT, WIDTH, Box, Polygon, Rect
from duelkit.ui.shell.commands import Key
from duelkit.ui.shell.controls import DEFAULT_KEYS

_HINT_HEIGHT = 26
_MARGIN = 8  # between the buttons and the edges of the screen
_MIN_ARROW_BUTTON_SIZE = 110
_DASH_BUTTON_WIDTH = 150
_DASH_BUTTON_COLOR = "#b8860b"
_SIDE_BUTTON_WIDTH = 260
_SIDE_BUTTONS_TOP = 90
# The corners of an arrow as (forwards, sideways) from its centre, and the way that each arrow points as (x, y).
_ARROW_CORNERS = ((26, 0), (-18, 26), (-18, -26))
_ARROW_DIRECTIONS = {Key.LEFT: (-1, 0), Key.RIGHT: (1, 0), Key.UP: (0, -1), Key.DOWN: (0, 1)}


def key_name(canvas: Canvas, key: Key) -> str:
    """What the keyboard key that the player has bound to a control is called, such as "Enter"."""
    bound_key = canvas.snapshot.settings.keys.get(key, DEFAULT_KEYS[key])
    return bound_key.replace("return", "enter").title()


def draw_key_hints(canvas: Canvas, chase: Chase, left: float, top: float) -> None:
    """List the keys that would change the leader or its form just now."""
    hints = []
    if chase.card_count > 1:
        hints.append(tr("{key}: next card", key=key_name(canvas, Key.SWITCH)))
    if partner := chase.next_partner():
        hints.append(tr("{key}: swap to {name}", key=key_name(canvas, Key.SWAP), name=partner.name))
    if transformation := chase.available_transformation():
        hints.append(f"{key_name(canvas, Key.SPECIAL)}: {transformation.definition.name}")
    for line, hint in enumerate(hints):
        canvas.draw_text(hint, Rect(left, top + _HINT_HEIGHT * line, 250, _HINT_HEIGHT), size=18, outline=INK)


def draw_touch_buttons(canvas: Canvas, chase: Chase) -> None:
    """Put steering under the left thumb, and everything else under the right."""
    size = max(_MIN_ARROW_BUTTON_SIZE, canvas.min_control_size)
    bottom_left = Rect(_MARGIN, HEIGHT - _MARGIN - size, size, size)
    bottom_right = bottom_left._replace(x=WIDTH - _MARGIN - size)

    def draw_arrow_buttons() -> None:
        _draw_arrow_button(canvas, tr("Left"), Key.LEFT, bottom_left)
        _draw_arrow_button(canvas, tr("Right"), Key.RIGHT, bottom_left._replace(x=bottom_left.right))
        _draw_arrow_button(canvas, tr("Jump"), Key.UP, bottom_right._replace(y=bottom_right.y - size))
        _draw_arrow_button(canvas, tr("Slide"), Key.DOWN, bottom_right)

    canvas.draw_cached(draw_arrow_buttons)  # they never change, so their shapes are reused from frame to frame
    if chase.can_dash:
        dash_box = Rect(bottom_right.x - _DASH_BUTTON_WIDTH, bottom_right.y, _DASH_BUTTON_WIDTH, size)
        draw_control(canvas, tr("Dash"), Key.CONFIRM, dash_box, _DASH_BUTTON_COLOR)
    _draw_side_buttons(canvas, chase)


def _draw_arrow_button(canvas: Canvas, label: str, key: Key, box: Rect) -> None:
    """Draw a see-through button with a triangle that points the way of its key."""
    canvas.controls.append((box, label, key))
    canvas.add(Box(box.inset(6), canvas.look.panel, radius=26, edge=WHITE, edge_width=2, alpha=0.6))
    centre_x, centre_y = box.centre
    direction_x, direction_y = _ARROW_DIRECTIONS[key]
    corners = []
    for forwards, sideways in _ARROW_CORNERS:
        x = centre_x + forwards * direction_x - sideways * direction_y
        y = centre_y + forwards * direction_y + sideways * direction_x
        corners.append((x, y))
    canvas.add(Polygon(tuple(corners), WHITE))


def _draw_side_buttons(canvas: Canvas, chase: Chase) -> None:
    """Offer a swap and a transformation, where they are possible, down the right-hand side."""
    labels: dict[Key, str] = {}
    if partner := chase.next_partner():
        labels[Key.SWAP] = tr("Swap: {name}", name=partner.name)
    if transformation := chase.available_transformation():
        labels[Key.SPECIAL] = transformation.definition.name
    left = WIDTH - _MARGIN - _SIDE_BUTTON_WIDTH
    for line, (key, label) in enumerate(labels.items()):
        top = _SIDE_BUTTONS_TOP + line * canvas.min_control_size
        draw_control(canvas, label, key, Rect(left, top, _SIDE_BUTTON_WIDTH, canvas.min_control_size))
