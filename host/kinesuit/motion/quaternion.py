"""Unit quaternions as arrays whose last axis is w, x, y, z. Every function broadcasts."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]

IDENTITY = np.array([1.0, 0.0, 0.0, 0.0])
X, Y, Z = np.eye(3)

# The product is bilinear, so one matrix multiplication does it: on small arrays that beats 28 ufunc calls.
_PRODUCT = np.zeros((16, 4))
_PRODUCT[range(16), [0, 1, 2, 3, 1, 0, 3, 2, 2, 3, 0, 1, 3, 2, 1, 0]] = (
    [1, 1, 1, 1] + [1, -1, 1, -1] + [1, -1, -1, 1] + [1, 1, -1, -1]  # noqa: RUF005
)
_CONJUGATE = np.array([1.0, -1.0, -1.0, -1.0])


def _pairs(a: ArrayLike, b: ArrayLike) -> Array:
    outer: Array = np.asarray(a, float)[..., :, None] * np.asarray(b, float)[..., None, :]
    return outer.reshape((*outer.shape[:-2], 16))


def multiply(first: ArrayLike, *rest: ArrayLike) -> Array:
    """The product from left to right, so the last rotation is applied first."""
    product = np.asarray(first, float)
    for factor in map(np.asarray, rest):
        if product.ndim == factor.ndim == 1:  # plain floats are quicker still for one pair
            (a, b, c, d), (w, x, y, z) = product.tolist(), factor.tolist()
            real, i = a * w - b * x - c * y - d * z, a * x + b * w + c * z - d * y
            product = np.array((real, i, a * y - b * z + c * w + d * x, a * z + b * y - c * x + d * w))
        else:
            product = _pairs(product, factor) @ _PRODUCT
    return product


def inverse(q: ArrayLike) -> Array:
    return np.asarray(np.multiply(q, _CONJUGATE))


def normalise(v: ArrayLike) -> Array:
    """Scale quaternions or vectors to unit length. Zero stays zero."""
    v = np.asarray(v, float)
    return np.asarray(v / np.maximum(np.sqrt((v * v).sum(-1, keepdims=True)), 1e-300))


_UNITS = np.eye(4)
_MATRIX = multiply(_UNITS[:, None, None], _UNITS[1:], inverse(_UNITS)[:, None])[..., 1:]
_MATRIX = _MATRIX.swapaxes(-1, -2).reshape(16, 9)


def to_matrix(q: ArrayLike) -> Array:
    """Rotation matrices, whose columns are the rotated x, y and z axes."""
    flat = _pairs(q, q) @ _MATRIX
    return flat.reshape(*flat.shape[:-1], 3, 3)


def from_matrix(matrix: ArrayLike) -> Array:
    m = np.asarray(matrix, float)
    # This is 4·q·qᵀ; its largest row is the best-conditioned multiple of q.
    outer = (m.reshape(*m.shape[:-2], 9) @ _MATRIX.T).reshape(*m.shape[:-2], 4, 4) + _UNITS
    largest = np.diagonal(outer, axis1=-2, axis2=-1).argmax(-1)
    return normalise(np.take_along_axis(outer, largest[..., None, None], axis=-2)[..., 0, :])


def rotate(q: ArrayLike, vector: ArrayLike) -> Array:
    return np.asarray((to_matrix(q) @ np.asarray(vector, float)[..., None])[..., 0])


def from_rotation_vector(vector: ArrayLike) -> Array:
    vector = np.asarray(vector, float)
    half = np.linalg.norm(vector, axis=-1, keepdims=True) / 2
    return np.concatenate([np.cos(half), vector * np.sinc(half / np.pi) / 2], axis=-1)


def to_rotation_vector(q: ArrayLike) -> Array:
    """Axis times angle in radians, the short way round."""
    q = np.asarray(q, float)
    return np.asarray(normalise(q[..., 1:]) * np.copysign(angle(q), q[..., 0])[..., None])


def about(axis: ArrayLike, radians: ArrayLike) -> Array:
    """A right-handed turn about a unit axis."""
    return from_rotation_vector(np.asarray(axis, float) * np.asarray(radians, float)[..., None])


def angle(q: ArrayLike) -> Array:
    """The size of the rotation, from 0 to π."""
    q = np.asarray(q, float)
    return np.asarray(2 * np.arctan2(np.linalg.norm(q[..., 1:], axis=-1), np.abs(q[..., 0])))


def relative(frame: ArrayLike, q: ArrayLike) -> Array:
    """`q` as seen from `frame`."""
    return multiply(inverse(frame), q)


def twist(q: ArrayLike, axis: ArrayLike) -> Array:
    """The signed turn about a unit axis that is left once the axis's own swing is taken out, in ±π."""
    q = np.asarray(q, float)
    along = (q[..., 1:] * np.asarray(axis, float)).sum(-1) * np.copysign(1.0, q[..., 0])
    return np.asarray(2 * np.arctan2(along, np.abs(q[..., 0])))


def between(source: ArrayLike, target: ArrayLike) -> Array:
    """The smallest rotation that turns one direction into another."""
    a, b = np.broadcast_arrays(normalise(source), normalise(target))
    w = 1 + (a * b).sum(-1, keepdims=True)
    perpendicular = np.cross(a, np.eye(3)[np.abs(a).argmin(-1)])
    return normalise(np.concatenate([w, np.where(w < 1e-12, perpendicular, np.cross(a, b))], axis=-1))


def slerp(a: ArrayLike, b: ArrayLike, share: ArrayLike) -> Array:
    step = to_rotation_vector(relative(a, b)) * np.asarray(share, float)[..., None]
    return multiply(a, from_rotation_vector(step))


def mean(quaternions: ArrayLike) -> Array:
    """The average along the first axis, whatever each quaternion's sign."""
    q = np.asarray(quaternions, float)
    return np.asarray(np.linalg.eigh(np.einsum("n...i,n...j->...ij", q, q))[1][..., -1])


def continuous(series: Array) -> Array:
    """The same rotations, each with the sign that is nearer the one before it on the first axis."""
    flips = np.where((series[1:] * series[:-1]).sum(-1, keepdims=True) < 0, -1.0, 1.0)
    return np.concatenate([series[:1], series[1:] * flips.cumprod(0)])


def to_euler(q: Array, order: str) -> Array:
    """Three turns, each about an axis that those before have moved. The middle one is within ±π/2."""
    i, j, k = ("XYZ".index(axis) for axis in order)
    sign = 1 if (j - i) % 3 == 1 else -1
    matrix = to_matrix(normalise(q))
    cosine = np.hypot(matrix[..., j, k], matrix[..., k, k])
    first = np.where(cosine > 1e-9, np.arctan2(-sign * matrix[..., j, k], matrix[..., k, k]), 0)
    second = np.arctan2(sign * matrix[..., i, k], cosine)
    # The third takes whatever the first two leave, which stays exact in gimbal lock.
    axes = np.eye(3)
    so_far = multiply(about(axes[i], first), about(axes[j], second))
    return np.stack([first, second, twist(relative(so_far, q), axes[k])], -1)
