"""A glTF character as the window's figure."""

import numpy as np

from kinesuit.errors import KinesuitError
from kinesuit.motion import anatomy
from kinesuit.motion.gltf.character import Character
from kinesuit.motion.pose import Pose
from kinesuit.motion.shape.mesh import Mesh
from kinesuit.ui.render.figure import Paint
from kinesuit.ui.render.scene import MOST_JOINTS, Scene

TINT = 0.45
"""How much of a screen's colour shows over the character's own. A limb that is off shows all of it."""


class CharacterFigure:
    def __init__(self, character: Character) -> None:
        self._character = character
        self._segments = [anatomy.INDEX[segment] for segment in character.rig.owners]
        self._meshes = []
        for part in character.parts:
            used, joints = np.unique(part.joints, return_inverse=True)
            if len(used) > MOST_JOINTS:
                raise KinesuitError(
                    f"One of the character's meshes has {len(used)} joints; the most is {MOST_JOINTS}."
                )
            shape = part.positions, part.normals, part.triangles, part.colours
            mesh = Mesh(*shape, joints.reshape(-1, 4), part.weights, part.picture, part.uvs)
            self._meshes.append((mesh, used))

    def add_to(self, scene: Scene, pose: Pose, paint: Paint) -> None:
        matrices = self._character.matrices(pose)
        share = np.where(paint.stripes > 0, 1, TINT)[:, None]
        colours, stripes = (1 - share * (1 - paint.colours))[self._segments], paint.stripes[self._segments]
        for mesh, used in self._meshes:
            scene.add(mesh, matrices[used], colours[used], stripes[used])
