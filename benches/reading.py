"""Times another reader for reading.rs: prints its least CPU seconds for each file, or nan."""

import sys
import time
from pathlib import Path

peer, runs, *paths = sys.argv[1:]
if peer == "music21":
    from music21 import converter

    def read(data):
        return converter.parseData(data, format="musicxml")
else:
    from symusic import Score

    def read(data):
        return Score.from_midi(data, ttype=peer.removeprefix("symusic, by the "))


def seconds(data):
    start = time.process_time()
    try:
        read(data)
    except Exception:
        return float("nan")
    return time.process_time() - start


for path in paths:
    data = Path(path).read_bytes()
    print(min(seconds(data) for _ in range(int(runs))))
