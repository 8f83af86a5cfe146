"""What a user can do, with no window and no terminal. Commands and screens are a few lines over it.

Each module is imported when it is first named, as in `app.recording.record`, so `--help` loads none of them.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kinesuit.app import recording, snake_options, streaming

    __all__ = ["recording", "snake_options", "streaming"]
else:

    def __getattr__(name):
        if name.startswith("_"):
            raise AttributeError(name)
        return importlib.import_module(f"{__name__}.{name}")
