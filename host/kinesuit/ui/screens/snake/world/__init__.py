"""Snake in 3D: the courtyard and what moves in it, seen through each camera."""
