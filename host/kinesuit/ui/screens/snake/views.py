"""Draws a game on a monitor, or once for each eye."""

from kinesuit.app.snake import KeptScore
from kinesuit.clinic.store import HighScore
from kinesuit.snake.options import GameMode, Steering, Viewpoint
from kinesuit.snake.session import GamePhase
from kinesuit.sources.sensors import ENDED
from kinesuit.ui import overlays, theme
from kinesuit.ui.render.camera import View, perspective
from kinesuit.ui.screens.snake import cards, dashboard, head_controls
from kinesuit.ui.screens.snake.dashboard import Notice
from kinesuit.ui.screens.snake.kit import SnakeKit
from kinesuit.ui.screens.snake.world import cameras, stereo
from kinesuit.ui.screens.snake.world.animation import Animation
from kinesuit.ui.widgets import CENTRE, Box, Controls, Hud

LEAVE = "Menu"
_KEYS = {"R": "Recentre", "V": "View", "P": "Pause", "M": "Sound", "F11": "Full screen"}
_GLANCE_DOWN = 0.16  # rad: on a monitor, the floor matters more than the sky
_MOURNING_SECONDS = 0.9
_EDGE = 8
_STRIP = theme.faded(theme.INK, 0.45)


class PlayView:
    def __init__(self, kit: SnakeKit, controls: Controls) -> None:
        self.animation = Animation(kit.session.game)
        self.notices: list[Notice] = []
        self.best = 0
        self.result = KeptScore()
        self.table: list[HighScore] = []
        self._kit, self._controls = kit, controls

    def draw(self, hud: Hud) -> str:
        """Returns the label of any button that was pressed."""
        kit, session, animation = self._kit, self._kit.session, self.animation
        if kit.options.view is Viewpoint.STEREO:
            between_eyes = cameras.riding(animation, session.looking, session.gaze.tilt())
            scene = kit.stage.scene(animation, View(between_eyes, stereo.PROJECTION), riding=True)
            kit.stereo.draw(between_eyes, lambda eye: kit.stage.draw(scene, eye), self._draw_for_eye)
            return ""
        heading = animation.heading if session.steering is Steering.DESK else session.looking
        riding = kit.options.view is Viewpoint.FIRST_PERSON and not session.game.lost
        if riding:
            matrix = cameras.riding(animation, heading, session.gaze.tilt(), _GLANCE_DOWN)
            view = View(matrix, perspective(hud.box.aspect, cameras.RIDING_FIELD))
        else:
            view = View(cameras.chasing(animation), perspective(hud.box.aspect, cameras.CHASE_FIELD))
        kit.stage.draw(kit.stage.scene(animation, view, riding), view)
        if not session.game.lost:
            self._draw_dashboard(hud)
        kit.draw_source(hud, hud.box.inset(theme.MARGIN), 0.5, 0)
        return self._draw_card(hud)

    def _draw_dashboard(self, hud: Hud) -> None:
        kit, session, box = self._kit, self._kit.session, hud.box.inset(theme.MARGIN)
        middle = box.centre[0]
        if session.phase is GamePhase.PLAYING:
            dashboard.apple_arrow(hud, box.centre, box.width / 2 - 60, self.animation, session.game.heading)
            if session.game.warning:
                glow = theme.faded(theme.FAULT, 0.35 + 0.6 * session.game.danger)
                for across, down in ((0, 0), (1, 1)):
                    hud.panel(hud.box.place(_EDGE, hud.box.height - 2 * _EDGE, across), glow, 0)
                    hud.panel(hud.box.place(hud.box.width, _EDGE, down=down), glow, 0)
        dashboard.score_panel(hud, box.place(270, 140, 0, 0), session.game, self.best)
        self._draw_mark(hud, box.place(270, 40, 0, 0)._replace(y=box.y + 150))
        dashboard.radar(hud, box.place(180, 180, 1, 0), self.animation)
        if session.steering is Steering.DESK:
            dashboard.steering_gauge(hud, box.place(180, 22, 1, 1)._replace(y=box.y + 192), session.gaze.turn)
        legs = {} if session.game.mode is GameMode.NO_JUMP else head_controls.KEYS
        steer = {"← → / Mouse": "Turn the head", **legs} if kit.puppet else {}
        hud.panel(hud.box.place(hud.box.width, 60, down=1), _STRIP, 0)
        overlays.key_hints(hud, steer | _KEYS)
        self._draw_news(hud, Box(middle - 220, 84, 440, 112), (middle, 210))

    def _draw_mark(self, hud: Hud, plate: Box) -> None:
        if mark := self._kit.session.game.workout.mark:
            hud.panel(plate)
            hud.centred(f"Next jump: {cards.centimetres(mark)}", plate.centre, 22, theme.WARNING)

    def _draw_news(self, hud: Hud, box: Box, countdown_at: tuple[float, float]) -> None:
        session = self._kit.session
        if session.phase is GamePhase.COUNTDOWN:
            dashboard.countdown(hud, countdown_at, session.countdown)
        elif session.phase is GamePhase.PLAYING and session.game.warning:
            dashboard.warning(hud, box, session.game)
        else:
            dashboard.notices(hud, (box.centre[0], box.y + 30), self.notices)

    def _draw_card(self, hud: Hud) -> str:
        session = self._kit.session
        if session.phase in (GamePhase.READY, GamePhase.PAUSED):
            title, action = ("Paused", "go on") if session.phase is GamePhase.PAUSED else ("Ready?", "start")
            room = cards.waiting(hud, hud.box.place(620, 290), title, session, action)
            if self._kit.sensors.fault == ENDED:
                return self._buttons(room, LEAVE)
            return self._buttons(room, "Resume" if session.phase is GamePhase.PAUSED else "Start", LEAVE)
        if self.animation.lost_for < _MOURNING_SECONDS:
            return ""
        room = cards.card(hud, hud.box.place(980, 520, down=0.55), "Game over")
        left, right = room.columns(2, 36)
        cards.summary(hud, left, session, self.result, self.best)
        cards.score_table(hud, right, self._kit.table_title("High scores"), self.table, self.result.entry)
        hint = left.centre[0], left.bottom - 84
        words = "N nods twice, to play again" if self._kit.puppet else "Nod twice to play again"
        hud.text(words, hint, theme.SMALL, theme.DIM_TEXT, align=CENTRE)
        return self._buttons(left, "Play again", LEAVE)

    def _buttons(self, room: Box, *labels: str) -> str:
        boxes = room.place(room.width, 56, down=1).columns(len(labels), 16)
        pressed = [
            label for label, box in zip(labels, boxes, strict=True) if self._controls.button(box, label)
        ]
        return pressed[0] if pressed else ""

    def _draw_for_eye(self, hud: Hud, ahead: Box) -> None:
        """Only the middle of a lens is sharp, so everything keeps close to it."""
        kit, session, box = self._kit, self._kit.session, ahead.place(620, 660)
        middle, game = box.centre[0], session.game
        kit.draw_source(hud, box, 0.5, 1)
        if session.phase is GamePhase.READY:
            cards.waiting(hud, box.place(600, 230), "Put the viewer on", session, "start")
        elif session.phase is GamePhase.PAUSED:
            cards.waiting(hud, box.place(600, 230), "Paused", session, "go on")
        elif self.animation.lost_for >= _MOURNING_SECONDS:
            room = cards.card(hud, box.place(560, 430), "Game over")
            cards.summary(hud, room, session, self.result, self.best)
            hud.text(
                "Nod twice, or Enter, to play again",
                (middle, room.bottom - 10),
                28,
                theme.ACCENT,
                align=CENTRE,
            )
        else:
            score, plate = f"{game.score:,}  ·  Level {game.level}", box.place(360, 52, down=0)
            hud.panel(plate, corner=26)
            hud.centred(score, plate.centre, theme.HEADING, limit=plate.width - 24)
            self._draw_mark(hud, box.place(270, 40, down=0.9))
            dashboard.apple_arrow(hud, box.centre, 250, self.animation, session.looking)
        self._draw_news(hud, Box(middle - 220, box.y + 70, 440, 112), (middle, box.y + 200))
