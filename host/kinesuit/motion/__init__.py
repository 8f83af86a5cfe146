"""Bodies in motion: quaternions, poses, joint angles, the body model, and the files that hold them."""

STANDARD_HEIGHT = 1.75
"""Metres, of the standard body, and of a wearer who has not said."""
SHORTEST, TALLEST = 0.8, 2.5
