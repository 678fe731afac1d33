"""spoil.py RUNS FILE... -- COMMAND...: the command survives damaged copies of the files."""

import random
import subprocess
import sys
from pathlib import Path

split = sys.argv.index("--")
rng = random.Random(1)
statuses = set()
for run in range(int(sys.argv[1])):
    data = bytearray(Path(rng.choice(sys.argv[2:split])).read_bytes())
    for _ in range(rng.randint(1, 30)):
        # The tables are at either end.
        data[rng.randrange(-min(len(data), 2500), 700)] = rng.choice([0, 255, rng.randrange(256)])
    Path("spoiled").write_bytes(data)
    result = subprocess.run([*sys.argv[split + 1 :], "spoiled"], capture_output=True)
    assert result.returncode in (0, 1, 2) and result.stdout + result.stderr, (run, result)
    statuses.add(result.returncode)
assert len(statuses) > 1, statuses
