"""SlimeVR trackers and owoTrack phones, which do their own fusion and send it over UDP."""
