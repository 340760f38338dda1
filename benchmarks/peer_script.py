"""The peer as a whole process, to set against the command line.

python peer_script.py train MODEL DATA FAMILY | predict MODEL DATA OUTPUT | evaluate MODEL DATA
"""

import pickle
import sys
from pathlib import Path

from peer import read
from peer_families import PEERS

if __name__ == "__main__":
    command, file, data, *rest = sys.argv[1:]
    if command == "train":
        Path(file).write_bytes(pickle.dumps(PEERS[rest[0]]().fit(read(data), "label")))
    else:
        model = pickle.loads(Path(file).read_bytes())
        if command == "predict":
            model.predict_to(read(data, model.features), rest[0])
        else:
            print(*model.evaluate(read(data)))
