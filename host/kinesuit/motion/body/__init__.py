"""From sensor orientations to a person. Nothing here touches a clock, a port or a thread."""

from kinesuit.motion.body.calibration import Calibration
from kinesuit.motion.body.guided.routine import guided_movement
from kinesuit.motion.body.model import BodyModel
from kinesuit.motion.body.recorded import calibrate_recording

__all__ = ["BodyModel", "Calibration", "calibrate_recording", "guided_movement"]
