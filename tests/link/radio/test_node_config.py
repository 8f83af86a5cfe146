"""What flashing writes for a node, and keeps for the host."""

import os
import shutil
import traceback
from pathlib import Path

import pytest

from boards.config import Config
from kinesuit import KinesuitError
from kinesuit.link.radio.node_config import HostRadio, key_path, load_host_radio, make_config

RELEASED = Path(__file__).parents[2] / "released"
PASSWORD = "not a real one"
WIFI = {"network": "Café", "password": PASSWORD, "host": "127.0.0.1"}


def test_the_released_files_open_and_are_what_flashing_still_writes():
    shutil.copy(RELEASED / "radio-key-v1.json", key_path())
    assert load_host_radio() == HostRadio(bytes(range(32)), (("127.0.0.1", 19283),))
    released = (RELEASED / "node-config-v1.json").read_bytes()
    assert make_config("wifi", pins=[(4, 5)], **WIFI) == released
    config = Config(released.decode())
    assert (config.key, config.network, config.pins) == (bytes(range(32)), "Café", [(4, 5)])


def test_one_private_key_is_made_on_first_need_and_only_radio_nodes_get_it():
    assert Config(make_config("usb").decode()).key == b"" and load_host_radio() is None
    assert Config(make_config("bridge").decode()).key == b""
    key = load_host_radio().key
    assert (
        Config(make_config("espnow").decode()).key == Config(make_config("wifi", **WIFI).decode()).key == key
    )
    assert os.name == "nt" or key_path().stat().st_mode & 0o077 == 0
    assert PASSWORD not in key_path().read_text() and "key" not in repr(load_host_radio())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"password": "sh0rt"}, "8 to 64"),
        ({"password": "l0ng" * 17}, "8 to 64"),
        ({"password": "unpaired \udc80"}, "valid text"),
        ({"network": ""}, "1 to 32"),
        ({"host": "laptop"}, "IPv4"),
        ({"host": "0.0.0.0"}, "IPv4"),
        ({"host": "127.0.0.1:0"}, "IPv4"),
        ({"pins": [(4, 4)]}, "of its own"),
        ({"pins": [(0, 1), (2, 3), (4, 5)]}, "at most 2"),
    ],
)
def test_bad_options_are_refused_without_showing_the_password_or_making_a_key(change, message):
    options = WIFI | change
    with pytest.raises(KinesuitError, match=message) as error:
        make_config("wifi", **options)
    assert options["password"] not in "".join(traceback.format_exception(error.value))
    assert not key_path().exists()


@pytest.mark.parametrize(
    "text", ["", "[]", "[" * 60_000, '{"version": 1, "key": "00", "addresses": []}'], ids=range(4)
)
def test_a_damaged_key_is_never_replaced(text):
    key_path().write_text(text)
    with pytest.raises(KinesuitError, match="is damaged"):
        make_config("espnow")
    assert key_path().read_text() == text
