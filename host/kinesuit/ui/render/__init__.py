"""Drawing in 3D."""
