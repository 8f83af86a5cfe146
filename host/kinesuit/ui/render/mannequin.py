"""The built-in figure."""

from kinesuit.motion.pose import Pose
from kinesuit.motion.shape.standard import REST, body_mesh
from kinesuit.ui.render.figure import Paint
from kinesuit.ui.render.scene import Scene, transforms


class Mannequin:
    _FROM_REST = transforms(-REST)

    def add_to(self, scene: Scene, pose: Pose, paint: Paint) -> None:
        matrices = transforms(pose.joint_positions(), pose.rotations) @ self._FROM_REST
        scene.add(body_mesh(), matrices, paint.colours, paint.stripes)
