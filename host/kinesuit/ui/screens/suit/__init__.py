"""The screens for the suit itself: setting it up, and the doctor."""
