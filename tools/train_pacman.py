"""Train the Pac-Man champions' network by self-play, and write it to a file after each round.

python tools/train_pacman.py coursekit/games/pacman/champion.json
"""

import argparse
import json
from pathlib import Path

from coursekit.core.files import write_text
from coursekit.core.progress import progress
from coursekit.games.pacman.agents.selfplay import ROUNDS, train

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    options = parser.parse_args()
    for network in progress(train(options.rounds), "round", total=options.rounds):
        write_text(options.out, json.dumps(network.packed()) + "\n")
