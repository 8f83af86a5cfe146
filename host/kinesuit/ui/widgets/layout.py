"""Places on the screen, in layout units from the top left. A window is at least 1280 × 720 of them."""

from typing import NamedTuple

WIDTH, HEIGHT = 1280, 720

Point = tuple[float, float]


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def aspect(self) -> float:
        return self.width / self.height

    def contains(self, point: Point) -> bool:
        return self.x <= point[0] < self.right and self.y <= point[1] < self.bottom

    def inset(self, margin: float) -> "Box":
        return Box(self.x + margin, self.y + margin, self.width - 2 * margin, self.height - 2 * margin)

    def place(self, width: float, height: float, across: float = 0.5, down: float = 0.5) -> "Box":
        """A box inside this one: `across` is 0 at the left and 1 at the right, `down` 0 at the top."""
        x, y = self.x + (self.width - width) * across, self.y + (self.height - height) * down
        return Box(x, y, width, height)

    def rows(self, count: int, gap: float = 0) -> list["Box"]:
        step = (self.height + gap) / max(count, 1)
        return [self._replace(y=self.y + n * step, height=step - gap) for n in range(count)]

    def columns(self, count: int, gap: float = 0) -> list["Box"]:
        step = (self.width + gap) / max(count, 1)
        return [self._replace(x=self.x + n * step, width=step - gap) for n in range(count)]
