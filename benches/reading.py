"""Times another reader for reading.rs: prints the least seconds that it takes over the files."""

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
    start = time.perf_counter()
    read(data)
    return time.perf_counter() - start


files = [Path(path).read_bytes() for path in paths]
print(sum(min(seconds(data) for _ in range(int(runs))) for data in files))
