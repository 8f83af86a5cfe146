import numpy as np
import pytest
import soundfile

import make_sounds
from kinesuit.errors import KinesuitError
from kinesuit.ui.audio import sound


@pytest.mark.parametrize("name", make_sounds.CUES)
def test_each_cue_is_what_the_tool_makes(name):
    samples, _ = soundfile.read(getattr(sound, name.upper()))
    assert samples == pytest.approx(make_sounds.cue(*make_sounds.CUES[name]), abs=1e-4)


@pytest.mark.parametrize(("name", "channels"), [("é.WAV", 6), ("a.ogg", 1), ("a.flac", 2), ("a.mp3", 2)])
def test_clips_load_and_play_with_or_without_a_device(tmp_path, name, channels):
    soundfile.write(tmp_path / name, np.zeros((22_050, channels)), 44_100)
    clip = sound.SoundClip(tmp_path / name)
    for start in (0, 0.25, 9):
        clip.play(start)
    clip.stop()
    assert clip.duration == pytest.approx(0.5, abs=0.06)


def test_bad_files_are_named(tmp_path, monkeypatch):
    (tmp_path / "notes.wav").write_text("not a sound")
    with pytest.raises(KinesuitError, match=r"notes\.wav is not a WAV"):
        sound.SoundClip(tmp_path / "notes.wav")
    with pytest.raises(KinesuitError, match=r"gone\.ogg: No such file"):
        sound.SoundClip(tmp_path / "gone.ogg")
    monkeypatch.setattr(sound, "MOST_SAMPLES", 100)
    with pytest.raises(KinesuitError, match="too long"):
        sound.SoundClip(sound.TICK)
