"""The GLSL programs."""

from importlib.resources import files

import numpy as np
from arcade.gl import BufferDescription, Context, Program


def compile_program(context: Context, vertex: str, fragment: str, **defines: int) -> Program:
    folder = files(__name__)
    return context.program(
        vertex_shader=(folder / f"{vertex}.vert").read_text("utf-8"),
        fragment_shader=(folder / f"{fragment}.frag").read_text("utf-8"),
        defines={name: str(value) for name, value in defines.items()},
    )


def set_uniforms(program: Program, **uniforms: object) -> None:
    for name, value in uniforms.items():
        program[name] = value.T.ravel().tolist() if isinstance(value, np.ndarray) else value


def vertices(context: Context, **attributes: object) -> list[BufferDescription]:
    """A buffer for each attribute, whose last axis is that of one vertex."""
    arrays = {name: np.asarray(values, np.float32) for name, values in attributes.items()}
    return [
        BufferDescription(context.buffer(data=array.tobytes()), f"{array.shape[-1]}f", [name])
        for name, array in arrays.items()
    ]
