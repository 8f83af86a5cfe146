"""Radio nodes under real MicroPython, heard by the real host through loopback."""

import random
import socket
import threading

import pytest

from kinesuit import KinesuitError, Orientations, RawSample
from kinesuit.link.merge.connection import Standing
from kinesuit.link.merge.discovery import NoBoardError, open_boards
from kinesuit.link.radio.envelope import EnvelopeKind, seal
from kinesuit.link.radio.node_config import key_path, load_host_radio, make_config
from kinesuit.link.radio.switchboard import Switchboard
from kinesuit.link.radio.wifi import WifiListener
from kinesuit.link.segments import STANDARD_SEGMENTS
from kinesuit.link.wire import messages as m
from tests.link.radio.desk import NETWORK, found, free_port, until


@pytest.fixture
def wifi():
    return make_config("wifi", host=f"127.0.0.1:{free_port()}", **NETWORK)


def present(link):
    return sorted(name for name, health in link.sensors().items() if health.present)


def streams(link, *sensors, kind=Orientations):
    """Waits for news, from now on, of all these sensors at once."""

    def holds(event):
        return isinstance(event, kind) and set(sensors) <= set(getattr(event, "quaternions", sensors))

    link.events()
    until(lambda: any(map(holds, link.events(0.1))))


def name_sensors(link, *segments):
    until(lambda: len(present(link)) == len(segments))
    for spare, segment in zip(present(link), segments, strict=True):
        device, number = link.locate(spare)
        device.command(m.Configure, m.Setting.SEGMENT, number, m.Segment[segment.upper()])
        device.command(m.Store)
    streams(link, *segments)


def test_wifi_nodes_make_one_body_and_a_rebooted_one_rejoins_with_the_hosts_settings(desk, wifi):
    boards = [desk.board(kind, wifi) for kind in ("pico2w", "esp32")]
    with found(rate=50) as link:
        name_sensors(link, "head", "trunk")
        assert link.orientation("head") == pytest.approx((1, 0, 0, 0), abs=1e-3)
        link.configure(detector="fused")
        boards[0].switch_off()
        until(lambda: len(present(link)) == 1)
        assert link.fault == ""
        boards[0].switch_on()
        streams(link, "head", "trunk")
        for device in link.devices():
            assert device.command(m.Query, m.Setting.DETECTOR, 0) == m.Detector.FUSED
    assert "power saving 0" in boards[0].diary()


def test_a_wifi_node_joins_its_network_again_and_follows_a_restarted_host(desk, wifi):
    board = desk.board("pico2w", wifi)
    with found() as link:
        streams(link, "sensor_0")
        (board.folder / "out-of-range").touch()
        until(lambda: "dropped" in board.diary())
        (board.folder / "out-of-range").unlink()
        until(lambda: board.diary().count("join") >= 2)
        streams(link, "sensor_0")
    with found() as link:
        streams(link, "sensor_0")


def test_a_node_with_another_computers_key_is_not_heard(desk, wifi):
    port = wifi.split(b'"port": ')[1].split(b",")[0].decode()
    key_path().unlink()
    make_config("wifi", host=f"127.0.0.1:{port}", **NETWORK)
    board = desk.board("esp32", wifi)
    until(lambda: "join" in board.diary())
    with pytest.raises(NoBoardError):
        open_boards(None, {})


def test_a_node_on_usb_and_radio_counts_once_and_carries_on_when_one_fails(desk, wifi):
    board = desk.board("pico2w", wifi)
    with found() as link:
        desk.plug(board.port)
        until(lambda: {c.stage for c in link.connections} == {Standing.JOINED, Standing.STANDING_BY})
        assert present(link) == ["sensor_0"] and len(link.devices()) == 1
        (board.folder / "out-of-range").touch()
        until(lambda: link.label == f"Suit on {board.port}")
        streams(link, "sensor_0")
        assert list(link.sensors()) == ["sensor_0"]


def test_esp_now_nodes_are_heard_and_commanded_through_a_bridge(desk):
    bridge = desk.board("esp32", make_config("bridge"))
    desk.plug(bridge.port)
    with found() as link:
        assert link.fault == "The bridge hears no node. Switch the nodes on."
        for kind in ("esp32", "esp32s3"):
            desk.board(kind, make_config("espnow"))
        name_sensors(link, "left_thigh", "left_shank")
        link.configure(raw=True)
        streams(link, kind=RawSample)
        assert link.fault == ""
        bridge.switch_off()
        desk.usb.clear()
        until(lambda: link.fault and not present(link))
        bridge.switch_on()
        desk.plug(bridge.port)
        streams(link, "left_thigh", "left_shank")
    until(lambda: bridge.diary()[-2:] == ["baud 921600", "baud 115200"])


def test_a_bridge_with_no_key_on_this_computer_is_explained(desk):
    bridge = desk.board("esp32", make_config("bridge"))
    key_path().unlink()
    with pytest.raises(KinesuitError, match="is a bridge, but there is no radio key"):
        open_boards(bridge.port, {})


def test_ten_nodes_join_and_obey_though_a_fifth_is_lost_each_way(desk, wifi, monkeypatch):
    draw = random.Random(0)
    for owner, name in ((Switchboard, "receive"), (WifiListener, "_send")):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given, real=real: draw.random() < 0.2 or real(*given))
    for _ in STANDARD_SEGMENTS:
        desk.board("pico2w", wifi)
    with found(rate=25) as link:
        name_sensors(link, *STANDARD_SEGMENTS)
        assert link.lost_frames > 0 and link.bad_frames == 0


def test_the_watchdog_restarts_a_hung_node_which_rejoins_with_the_hosts_settings(desk, wifi):
    board = desk.board("esp32", wifi)
    with found(rate=50) as link:
        streams(link, "sensor_0")
        (board.folder / "hang").touch()
        until(lambda: not present(link))
        until(lambda: "watchdog" in board.diary())
        streams(link, "sensor_0")
        assert link.devices()[0].command(m.Query, m.Setting.RATE, 0) == 50


def test_an_overloaded_node_says_that_it_has_slowed_and_speeds_up_again(desk, wifi):
    board = desk.board("esp32", wifi)
    (board.folder / "slow").touch()
    with found(rate=60) as link:
        until(lambda: present(link) and 25 <= link.sensors()["sensor_0"].lowered_rate < 50)
        (board.folder / "slow").unlink()
        until(lambda: not link.sensors()["sensor_0"].lowered_rate)


@pytest.mark.parametrize(("kind", "pin"), [("esp32", 35), ("pico2w", 26)])
def test_a_nodes_battery_comes_with_its_sensors_health(desk, kind, pin):
    board = desk.board(
        kind, make_config("wifi", host=f"127.0.0.1:{free_port()}", battery=(pin, 600, 2), **NETWORK)
    )
    (board.folder / "pin.txt").write_text("1900")
    with found() as link:
        battery = until(lambda: present(link) and link.sensors()["sensor_0"].battery)
        assert battery == pytest.approx((3.8, 0.5, 2 * 3600), rel=0.02)
        (board.folder / "new.txt").write_text("0")  # the cell is unplugged
        (board.folder / "new.txt").replace(board.folder / "pin.txt")
        until(lambda: link.sensors()["sensor_0"].battery is None)


def test_an_empty_datagram_does_not_leave_a_node_deaf(desk, wifi, monkeypatch):
    real = WifiListener._send
    desk.board("esp32", wifi)
    with found() as link:
        streams(link, "sensor_0")
        once = iter([b""])
        monkeypatch.setattr(WifiListener, "_send", lambda self, data, to: real(self, next(once, data), to))
        device = link.devices()[0]
        assert device.command(m.Query, m.Setting.RATE, 0) == 100
        assert link.devices() == [device]


def test_a_bridge_outlasts_an_error_in_its_radios_buffer(desk):
    bridge = desk.board("esp32", make_config("bridge"))
    (bridge.folder / "buffer-error").touch()
    until(lambda: not (bridge.folder / "buffer-error").exists())
    desk.plug(bridge.port)
    desk.board("esp32", make_config("espnow"))
    with found() as link:
        streams(link, "sensor_0")
    assert "reset" not in bridge.diary()


def test_a_node_with_the_firmware_that_did_not_encrypt_is_named_with_the_remedy(desk, wifi):
    radio, done = load_host_radio(), threading.Event()

    def call():
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as node:
            while not done.wait(0.1):
                node.sendto(
                    seal(radio.key, EnvelopeKind.UNENCRYPTED_CALL, 0xABC, bytes(12)), radio.addresses[0]
                )

    threading.Thread(target=call).start()
    try:
        with pytest.raises(NoBoardError, match=r"Node 00000abc has older firmware.*kinesuit flash"):
            open_boards(None, {})
    finally:
        done.set()
