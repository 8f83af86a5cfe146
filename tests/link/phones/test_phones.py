"""Phones are played by HTTPS clients on loopback."""

import http.client
import json
import random
import ssl
import stat
import time
from contextlib import closing
from urllib.parse import urlsplit

import msgspec
import pytest
from pytest import approx

from kinesuit.errors import KinesuitError
from kinesuit.link.phones.certificate import credentials
from kinesuit.link.phones.server import LARGEST_POST
from kinesuit.link.phones.timeline import PATIENCE, Batch, PhoneTimeline
from kinesuit.link.segments import Segment
from kinesuit.motion import quaternion
from kinesuit.sources.choice import SourceChoice
from tests.ui.display import wait_for

FLAT, UPRIGHT = (0, 0, 9.81), (0, 9.81, 0)


def batch(stamps, segment=Segment.HEAD, phone="a", rates=(0, 0, 0), force=FLAT):
    return Batch(phone, segment, [(stamp, *rates, *force) for stamp in stamps])


def open_phones(port=0):
    return SourceChoice(f"phone:127.0.0.1:{port}", "node-cpython").find().open_link()


@pytest.fixture
def ask(home):
    def ask(url, body=None):
        parts, trusting = urlsplit(url), ssl.create_default_context(cafile=home / "phone.pem")
        with closing(http.client.HTTPSConnection(parts.netloc, context=trusting, timeout=20)) as client:
            client.request("GET" if body is None else "POST", parts.path, body)
            answer = client.getresponse()
            return answer.status, answer.read()

    return ask


def test_two_phones_go_through_the_firmware_and_rejoin_the_next_link(ask):
    def both_are_in(link):
        def post():
            stamps = [time.perf_counter() + n / 60 for n in range(2)]
            for segment, force in ((Segment.HEAD, FLAT), (Segment.LEFT_THIGH, UPRIGHT)):
                assert ask(url, msgspec.json.encode(batch(stamps, segment, segment, force=force)))[0] == 200
            time.sleep(1 / 30)
            seen.update({name: q for name in link.sensors() if (q := link.orientation(name))})

        seen = {}
        wait_for(lambda: len(seen) == 2, post)
        assert set(link.sensors()) == {"head", "left_thigh"}
        assert quaternion.rotate(seen["head"], FLAT) == approx(FLAT, abs=0.1)
        assert quaternion.rotate(seen["left_thigh"], UPRIGHT) == approx(FLAT, abs=0.1)

    with open_phones() as link:
        url = link.url
        assert link.fault.startswith("No phone")
        both_are_in(link)
    with open_phones(urlsplit(url).port) as link:
        both_are_in(link)


def test_only_the_secret_address_answers_and_bad_posts_are_counted(ask):
    good = json.loads(msgspec.json.encode(batch([1.0])))
    changes = [
        {"segment": "tail"},
        {"samples": [[1] * 6]},
        {"samples": [[1e99] * 7]},
        {"samples": [[1] * 7] * 101},
    ]
    chance = random.Random(0)
    bad = [json.dumps(good | change).encode() for change in changes]
    bad += [b"", b"[" * 5000, *(chance.randbytes(chance.randrange(1, 200)) for _ in range(20))]
    with open_phones() as link:
        assert b'<option value="left_thigh">Left thigh' in ask(link.url)[1]
        assert ask(link.url[:-1])[0] == 404
        assert {ask(link.url, body)[0] for body in bad} == {400}
        assert (link.bad_frames, link.sensors()) == (len(bad), {})
        with pytest.raises(KinesuitError, match="Cannot listen for phones"):
            open_phones(urlsplit(link.url).port)


def test_the_longest_batch_fits_in_a_post():
    longest = batch(
        [1e9 + 0.1234] * 100, Segment.RIGHT_UPPER_ARM, "x" * 40, [-4999.1234] * 3, [-399.1234] * 3
    )
    assert len(msgspec.json.encode(longest)) <= LARGEST_POST


def test_the_secret_is_private_and_lasts_until_the_address_changes_or_the_file_is_damaged(home):
    secrets = [credentials(host)[1] for host in ("127.0.0.1", "127.0.0.1", "127.0.0.2")]
    assert stat.S_IMODE((home / "phone.pem").stat().st_mode) == 0o600
    (home / "phone.pem").write_text("damaged")
    assert secrets[0] == secrets[1]
    assert len({*secrets, credentials("127.0.0.2")[1]}) == 3


@pytest.mark.parametrize("seed", range(5))
def test_samples_from_drifting_clocks_over_a_jittery_network_come_out_whole_and_in_order(seed):
    chance, posts, timeline, taken = random.Random(seed), [], PhoneTimeline(), []
    for segment, clock, pace in ((Segment.HEAD, 5, 1.0001), (Segment.TRUNK, 9000, 0.9999)):
        arrival = 0
        for n in range(3600):
            arrival = max(arrival, 1 + n / 60 + min(chance.expovariate(50), 0.3))
            posts.append((arrival, batch([clock + pace * n / 60], segment, segment, (n, 0, 0))))
    for now, post in sorted(posts, key=lambda post: post[0]):
        assert timeline.add(post, now)
        taken += timeline.take(now)
    assert [sample.time for sample in taken] == sorted(sample.time for sample in taken)
    head, trunk = ({s.gyro: s.time for s in taken[2000:] if s.sensor == name} for name in ("head", "trunk"))
    assert max(abs(head[n] - trunk[n]) for n in head.keys() & trunk.keys()) < 0.003
    assert timeline.dropped < 10
    assert len(taken) > 7150


def test_a_segment_has_one_phone_and_a_quiet_one_holds_nobody_up():
    timeline = PhoneTimeline()
    assert timeline.add(batch([7.0]), 1.0)
    assert not timeline.add(batch([3.0], phone="b"), 1.1)
    later = 1.1 + PATIENCE
    timeline.add(batch([3.0], Segment.TRUNK, rates=(180, 0, 0)), later)
    assert timeline.take(later)[-1][1:3] == ("trunk", approx((3.14159, 0, 0), abs=1e-4))
    assert timeline.add(batch([3.0], phone="b"), later)
