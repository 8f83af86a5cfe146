"""What a command says of the wearer's calibration and sensors, as it happens."""

from kinesuit.motion.body import BodyModel, Calibration
from kinesuit.motion.body.troubles import Trouble
from kinesuit.observer import Observer


class Notices:
    """Each trouble is told once a calibration, and so is its end, however often it comes back."""

    def __init__(self, observer: Observer) -> None:
        self._observer = observer
        self._calibration: Calibration | None = None
        self._told: set[Trouble] = set()
        self._doubted: set[str] = set()

    def tell(self, body: BodyModel, troubles: list[Trouble]) -> None:
        if body.calibration is not self._calibration:
            self._calibration, self._told, self._doubted = body.calibration, set(), set()
            if body.calibration:
                self._observer.tell(body.calibration.verdict)
        for trouble in troubles:
            if trouble not in self._told and not trouble.about.minor:
                self._told.add(trouble)
                self._observer.tell(trouble.text)
                self._doubted |= set() if trouble.about.believed else {trouble.sensor}
        if self._doubted and body.calibration:
            still = {trouble.sensor for trouble in troubles if not trouble.about.believed}
            for sensor in sorted(self._doubted - still):
                self._observer.tell(f"The {sensor.replace('_', ' ')} sensor is measuring again.")
            self._doubted &= still
