"""Other makers' sensors and apps: their files, as their own software saved them. See docs/devices.md."""
