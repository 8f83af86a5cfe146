"""Keys and the mouse move the virtual wearer. They never touch the snake: that is left to the firmware."""

from typing import TYPE_CHECKING

from arcade import key

from kinesuit.snake import autopilot
from kinesuit.snake.game import Game
from kinesuit.snake.options import Steering
from kinesuit.snake.steering import FULL_RATE, turn_for
from kinesuit.ui.widgets import Point
from kinesuit.ui.window import Window

if TYPE_CHECKING:
    from kinesuit.sim.virtual_head import VirtualHead

KEYS = {"Space": "Jump", "Q": "Squat"}
_LEFT, _RIGHT = (key.LEFT, key.A), (key.RIGHT, key.D)
_UP, _DOWN = (key.UP, key.W), (key.DOWN, key.S)
_MOST_PITCH = 0.7
_MOUSE_REACH = 0.6
"""The share of the way to the window's edge at which the mouse turns the snake fastest."""
_MOUSE_SLACK = 0.04
_MOUSE_NUDGE = 12
"""Layout units that the mouse must move to take over, so that a knock on the desk does not."""


class HeadControls:
    def __init__(self, window: Window, head: "VirtualHead") -> None:
        self.head = head
        self.by_mouse = False
        self._window = window
        self._pointer: Point | None = None

    def on_key(self, symbol: int) -> bool:
        """True if the key is one of the wearer's."""
        moves = {key.SPACE: self.head.jump, key.Q: self.head.squat, key.N: self.head.nod_twice}
        if symbol in moves:
            moves[symbol]()
        return symbol in (*moves, *_LEFT, *_RIGHT, *_UP, *_DOWN)

    def rest(self) -> None:
        self.head.turn = self.head.spin = self.head.pitch = 0.0
        self.by_mouse, self._pointer = False, None

    def follow_hands(self, steering: Steering, pointer: Point) -> None:
        held, box = self._window.held, self._window.hud.box
        right, up = float(held(*_RIGHT) - held(*_LEFT)), float(held(*_UP) - held(*_DOWN))
        if right or up or not self._pointer:
            self.by_mouse, self._pointer = False, pointer
        self.by_mouse |= max(abs(a - b) for a, b in zip(pointer, self._pointer, strict=True)) > _MOUSE_NUDGE
        if self.by_mouse:
            across = 2 * pointer[0] / box.width - 1
            right = (across - min(max(across, -_MOUSE_SLACK), _MOUSE_SLACK)) / _MOUSE_REACH
            up = 0.5 - pointer[1] / box.height
        self._turn(steering, min(max(right, -1), 1) * FULL_RATE)
        self.head.pitch = min(max(up, -1), 1) * _MOST_PITCH

    def follow_autopilot(self, steering: Steering, game: Game) -> None:
        self._turn(steering, autopilot.wanted_rate(game))
        if autopilot.wants_jump(game):
            self.head.jump()

    def _turn(self, steering: Steering, rate: float) -> None:
        self.head.turn, self.head.spin = (turn_for(rate), 0.0) if steering is Steering.DESK else (0.0, rate)
