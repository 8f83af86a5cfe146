"""What comes between the user and the take for a moment."""
