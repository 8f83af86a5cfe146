"""The plumbing of a glTF 2 file: its arrays, pictures and node tree."""

import base64
import io
import json
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from kinesuit.errors import KinesuitError
from kinesuit.motion import quaternion
from kinesuit.motion.quaternion import Array

MAX_MEGABYTES = 200
MAX_ELEMENTS = 3_000_000
MAX_NODES = 2000
LARGEST_PICTURE = 2048
"""Pixels along a side. Larger ones are reduced."""
DAMAGE = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)
"""What reading a damaged file can raise."""

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_HARMLESS = ("KHR_materials_", "KHR_mesh_quantization", "KHR_lights_")
_LISTS = ("children", "extensionsRequired", "nodes", "skins")


class _Object(SimpleNamespace):
    """JSON by attribute. What the file leaves out is None, or an empty list."""

    def __getattr__(self, name: str) -> Any:
        return [] if name in _LISTS else None


class Gltf:
    """A damaged file fails in many ways, from many places. Its readers turn them into one."""

    def __init__(self, path: Path) -> None:
        text, self._binary = _chunks(_content(path))
        self.tree: Any = json.loads(text, object_hook=lambda pairs: _Object(**pairs))
        if not self.tree.asset.version.startswith("2."):
            raise ValueError
        for name in self.tree.extensionsRequired:
            if not name.startswith(_HARMLESS):
                raise KinesuitError(f"it needs {name:.60}; export it again without that")
        if len(self.tree.nodes) > MAX_NODES:
            raise KinesuitError(f"it has more than {MAX_NODES:,} nodes")
        self._folder = path.parent
        self._buffer = cache(self._read_buffer)
        self.picture = cache(self._read_picture)

    def array(self, index: int) -> Array:
        """An accessor's values, (count, width)."""
        accessor = self.tree.accessors[index]
        if accessor.count > MAX_ELEMENTS:
            raise KinesuitError(f"it has an array of more than {MAX_ELEMENTS:,} elements")
        kind, width = np.dtype(_COMPONENTS[accessor.componentType]), _WIDTHS[accessor.type]
        values = np.zeros((accessor.count, width))
        if accessor.bufferView is not None:
            values[:] = self._typed(accessor, kind, values.shape)
        if sparse := accessor.sparse:
            rows = self._typed(
                sparse.indices, np.dtype(_COMPONENTS[sparse.indices.componentType]), (sparse.count, 1)
            )
            values[rows[:, 0]] = self._typed(sparse.values, kind, (sparse.count, width))
        if not np.isfinite(values).all():
            raise KinesuitError("it holds values that are not numbers")
        return np.maximum(values / np.iinfo(kind).max, -1) if accessor.normalized else values

    def placed_nodes(self) -> dict[int, tuple[int | None, Array]]:
        """Each node's parent and 4 × 4 world matrix, parents first."""
        nodes = self.tree.nodes
        children = {child for node in nodes for child in node.children}
        placed: dict[int, tuple[int | None, Array]] = {}
        waiting: list[tuple[int, int | None]] = [
            (n, None) for n in range(len(nodes))[::-1] if n not in children
        ]
        while waiting:
            index, parent = waiting.pop()
            if index in placed:
                raise KinesuitError("its nodes do not form a tree")
            above = np.eye(4) if parent is None else placed[parent][1]
            placed[index] = parent, above @ _matrix(nodes[index])
            waiting += [(child, index) for child in reversed(nodes[index].children)]
        return placed

    def _typed(self, place: Any, kind: np.dtype[Any], shape: tuple[int, ...]) -> NDArray[Any]:
        stride = self.tree.bufferViews[place.bufferView].byteStride or kind.itemsize * shape[1]
        return np.ndarray(
            shape, kind, self._view(place.bufferView), place.byteOffset or 0, (stride, kind.itemsize)
        )

    def _view(self, index: int) -> memoryview:
        view = self.tree.bufferViews[index]
        return memoryview(self._buffer(view.buffer))[view.byteOffset or 0 :][: view.byteLength]

    def _read_buffer(self, index: int) -> bytes:
        uri = self.tree.buffers[index].uri
        return self._fetch(uri) if uri else self._binary

    def _read_picture(self, index: int) -> Image.Image:
        image = self.tree.images[index]
        picture = Image.open(
            io.BytesIO(self._fetch(image.uri) if image.uri else self._view(image.bufferView))
        )
        picture.thumbnail((LARGEST_PICTURE, LARGEST_PICTURE))
        return picture.convert("RGBA")

    def _fetch(self, uri: str) -> bytes:
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        path = self._folder / unquote(uri).replace("\\", "/")
        if not (path.resolve().is_relative_to(self._folder.resolve()) and path.is_file()):
            raise KinesuitError(f"it needs {uri!r:.100}, which is not a file in its folder")
        return _content(path)


def _content(path: Path) -> bytes:
    if path.stat().st_size > MAX_MEGABYTES * 1e6:
        raise KinesuitError(f"{path.name} is larger than {MAX_MEGABYTES} MB")
    return path.read_bytes()


def _chunks(content: bytes) -> tuple[bytes, bytes]:
    """The JSON and any buffer. A binary file has a header of 12 bytes, and each chunk one of 8."""
    if not content.startswith(b"glTF"):
        return content, b""
    size = int.from_bytes(content[12:16], "little")
    return content[20 : 20 + size], content[28 + size :]


def _matrix(node: Any) -> Array:
    if node.matrix:
        return np.array(node.matrix, float).reshape(4, 4).T
    x, y, z, w = node.rotation or (0, 0, 0, 1)
    matrix = np.eye(4)
    matrix[:3, :3] = quaternion.to_matrix(quaternion.normalise([w, x, y, z])) * (node.scale or 1)
    matrix[:3, 3] = node.translation or 0
    return matrix
