"""Whatever writes a user's file, and a way to have the system cut it off at a given byte."""

import multiprocessing
import os
import resource
import shlex
import signal
import sys
from pathlib import Path

import numpy as np

from kinesuit.app import converting, exercises, exporting, players, programmes, recording  # noqa: F401
from kinesuit.app.studio import Keeper
from kinesuit.cli import kinesuit
from kinesuit.errors import KinesuitError, explain
from kinesuit.link.recording.injection import Injection
from kinesuit.motion.pose import Pose
from kinesuit.sources.source import Update
from kinesuit.studio.document import Document
from kinesuit.studio.live import Live
from kinesuit.studio.puppet import Puppet

PLUG_IN = '''
import os, signal
from kinesuit import MotionSource, Update, make_pose

class Turning(MotionSource):
    """Eight seconds of it, as fast as they are read. Then comes the mishap."""

    def __init__(self, mishap):
        self.mishap, self.frames = mishap, 0

    def read(self, now):
        if self.frames == 400:
            if self.mishap == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            if self.mishap == "ctrl-c":
                raise KeyboardInterrupt
            if self.mishap == "error":
                raise RuntimeError("the cable came out")
            return Update(finished=True)
        self.frames += 25
        frames = range(self.frames - 25, self.frames)
        return Update([make_pose(n / 50, {"trunk": (1, 0, 0, n / 400)}) for n in frames])

def open_source(argument):
    return Turning(argument)
'''


def studio_save():
    Document.open(Path("in/take.bvh")).save(Path("out/studio.bvh"))


def studio_recording():
    document = Document.blank()
    keeper, live = Keeper(document), Live(Puppet(document.stage, document.frame(), follows_body=True))
    live.start(countdown=0)
    problems = []
    for half in range(17):
        live.advance(0.5, Update([Pose(time) for time in np.arange(half * 25, half * 25 + 25) / 50]))
        problems.append(keeper.follow(document, live))
        keeper._writing and keeper._writing.result()
    if problem := "".join(problems):
        assert live.stop().take.clip.duration > 8  # it can still be saved elsewhere
        raise KinesuitError(problem)


WHOLE = {
    "angles.csv": "export in/take.bvh --out out/angles.csv",
    "positions.csv": "export in/take.bvh --what positions --out out/positions.csv",
    "figure.glb": "export in/take.bvh --out out/figure.glb",
    "motion.mot": "export in/take.bvh --out out/motion.mot",
    "simulated.csv.gz": "simulate in/take.bvh --sensor head --rate 25 --out out/simulated.csv.gz",
    "copy.bvh": "record --source in/take.bvh --out out/copy.bvh",
    "studio.bvh": studio_save,
    "tree.exercise": "exercise export tree --out out/tree.exercise",
    "sheet.csv": "programme sheet Ana --replace --out out/sheet.csv",
    "report.html": "report Ana --out out/report.html",
    "programme.kinesuit": "programme export Ana --out out/programme.kinesuit",
    "history.kinesuit": "history export Ana --out out/history.kinesuit",
    "screen.png": "mirror --source in/take.bvh --after 0 --screenshot out/screen.png",
}
_FIRMWARE = "--firmware node-cpython"
GROWING = {
    "raw.csv": f"record --source in/raw.csv {_FIRMWARE} --raw out/raw.csv",
    "raw.csv.gz": f"record --source in/raw.csv {_FIRMWARE} --raw out/raw.csv.gz",
    "take.bvh": "record --source in/turning.py --out out/take.bvh",
    "raw/orientation.csv": f"replay in/raw.csv {_FIRMWARE} --out out",
    "home/takes/unsaved-*.bvh": studio_recording,
}


def run(writer, folder, most_bytes=None, killed=False):
    """Returns the exit code and the error. No file can pass `most_bytes` once one in out/ has been opened."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])
    said = context.SimpleQueue()
    process = context.Process(target=_run, args=(writer, folder, most_bytes, killed, said))
    process.start()
    process.join()
    return process.exitcode, "" if said.empty() else said.get()


def _run(writer, folder, most_bytes, killed, said):
    def limit(event, arguments):
        if event == "open" and most_bytes and str(arguments[0]).startswith(str(folder / "out")):
            resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))

    os.chdir(folder)
    os.environ["KINESUIT_HOME"] = str(folder / ("out/home" if writer is studio_recording else "in/home"))
    os.environ.pop("DISPLAY", None)
    sys.stdout = sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
    Injection.run_in_real_time = lambda injection, _: injection.run()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL if killed else signal.SIG_IGN)
    sys.addaudithook(limit)
    try:
        writer() if callable(writer) else kinesuit(shlex.split(writer))
    except (KinesuitError, OSError) as error:
        said.put(explain(error))
        sys.exit(1)
