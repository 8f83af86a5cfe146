"""Triangle meshes, and the standard body as one, for drawing and for export."""
