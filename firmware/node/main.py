"""What an ESP32, ESP32-S3 or Pico 2 W runs at power-on."""

import gc

import micropython


def start() -> None:
    # First of all, since a host may be sending already and byte 3 is data. boards/console.py has the way out.
    micropython.kbd_intr(-1)
    # Collecting often packs the modules together, where they would leave holes that slow every allocation.
    gc.threshold(2048)
    from boards.startup import run

    run()


start()
