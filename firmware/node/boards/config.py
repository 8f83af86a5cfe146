"""What flashing left in config.json. The format is in protocol/radio.md. No error here quotes the file."""

import json
from binascii import unhexlify

_VERSION = 1
_KEY_SIZE = 32


class Config:
    def __init__(self, text: str) -> None:
        try:
            stored = json.loads(text)
            self.radio: str = stored["radio"]
            self.pins: list[tuple[int, int]] = [(sda, scl) for sda, scl in stored.get("pins", ())]
            self.key = unhexlify(stored.get("key", ""))
            self.network: str = stored.get("network", "")
            self.password: str = stored.get("password", "")
            self.host: str = stored.get("host", "")
            self.port: int = stored.get("port", 0)
            pin, capacity, divider = stored.get("battery") or (0, 0, 0)
            self.battery: tuple[int, int, float] | None = (pin, capacity, divider) if divider else None
            sound = stored["version"] == _VERSION and self._complete()
        except (ValueError, KeyError, TypeError):
            sound = False
        if not sound:
            raise ValueError("config.json is damaged or from another release. Run kinesuit flash again.")

    def _complete(self) -> bool:
        if self.radio in ("usb", "bridge"):
            return True
        reachable = self.radio == "espnow" or (
            self.radio == "wifi" and self.network and self.host and self.port
        )
        return bool(reachable) and len(self.key) == _KEY_SIZE


def load_config() -> Config:
    """With no file, the node is wired, on the board's usual pins."""
    try:
        with open("config.json", encoding="utf-8") as file:
            return Config(file.read())
    except OSError:
        return Config('{"version": 1, "radio": "usb"}')
