"""An upright sensor on the pelvis feels one jump."""

from . import PELVIS, WearerJumps  # in a program beside this folder: from jumps import ...

UPRIGHT = (1.0, 0.0, 0.0, 0.0)  # from your orientation filter


def felt(ms: int) -> float:
    """What the accelerometer reads along its upward axis, in m/s²."""
    if not 2000 <= ms < 2900:
        return 9.81  # standing
    return 0.0 if 2250 <= ms < 2650 else 17.66  # weightless between the push and the landing


jumps = WearerJumps()
for ms in range(0, 4000, 10):
    news = jumps.update(PELVIS, ms * 1000, (0.0, 0.0, felt(ms)), UPRIGHT)
    if news and news.took_off:
        print(f"Take-off announced at {ms} ms")
    if news and news.landed:
        print(f"Landed from {round(100 * news.height)} cm")
