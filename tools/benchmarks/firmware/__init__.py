"""What runs on the microcontroller."""
