"""Bodies in motion: quaternions, poses, joint angles, the body model, and the files that hold them."""

STILL_POSES = ("standing", "t-pose")
