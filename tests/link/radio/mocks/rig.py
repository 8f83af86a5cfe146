"""What the test has asked of this board, and a diary of what the firmware did to it."""

import json

from uos import getenv

_FOLDER = getenv("DESK_FOLDER") or "."

with open(_FOLDER + "/desk.json") as file:
    SETUP = json.load(file)


def note(*words):
    with open(_FOLDER + "/diary.txt", "a") as file:
        print(*words, file=file)


def exists(name):
    try:
        open(_FOLDER + "/" + name).close()
    except OSError:
        return False
    return True
