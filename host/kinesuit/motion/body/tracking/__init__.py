"""Following a calibrated wearer, and deciding how far each sensor is believed."""
