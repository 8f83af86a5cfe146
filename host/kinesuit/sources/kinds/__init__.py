"""Every kind of source. A new one is an `Origin` in a file here, and a line in `KINDS`."""

ANY_BOARD = "board"

KINDS = (
    ("plug_in.PlugIn", r".+?\.py(:.*)?", "PLUG_IN.py[:ARGUMENT]"),
    ("boards.Boards", ANY_BOARD, "'board' or a board's port"),
    ("simulated.SimulatedWearer", "simulated", "'simulated'"),
    ("recording.RawRecording", r".*\.(csv|gz)", "a raw recording (.csv, .csv.gz)"),
    ("saved_stream.StreamFile", r".*\.bin", "a saved stream (.bin)"),
    ("bvh.BvhFile", r".*\.bvh", "a .bvh file"),
)
"""The class, imported only when chosen; the names that choose it, in any case; and its help."""

KINDS_IN_WORDS = "; ".join(words for _, _, words in KINDS)
