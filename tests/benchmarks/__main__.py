"""Our speed as ratios against peers, in one run: uv run python -m tests.benchmarks [PART ...]

A part is a module of this folder, whose `main` prints its rows with `kit.row` or `kit.race`.
"""

import sys
from importlib import import_module
from pathlib import Path

PARTS = sorted({path.stem for path in Path(__file__).parent.glob("[!_]*.py")} - {"kit"})

if __name__ == "__main__":
    if unknown := sorted(set(sys.argv[1:]) - set(PARTS)):
        sys.exit(f"There is no part {unknown[0]}. The parts are {', '.join(PARTS)}.")
    print("| What | Ours | Peer | Ratio |\n|:--|--:|--:|--:|")
    for part in sys.argv[1:] or PARTS:
        import_module(f"tests.benchmarks.{part}").main()
