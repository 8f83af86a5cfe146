"""A virtual suit on the simulated student."""

from kinesuit.coach.student import Student
from kinesuit.link.settings import Settings
from kinesuit.sim.acted_suit import ActedSuit


class StudentSuit(ActedSuit):
    """They calibrate when asked to."""

    def __init__(self, firmware: str, settings: Settings, pose: str, calibrated: bool = False) -> None:
        self.student, self._arrived_calibrated = Student(pose), calibrated
        super().__init__(self.student, firmware, settings, pose, calibrated)

    def calibrate(self) -> None:
        # A lesson asks as it opens, before it has seen whether there is any need.
        if self.orientations.quaternions or not self._arrived_calibrated:
            self.student.calibrate()
            super().calibrate()
