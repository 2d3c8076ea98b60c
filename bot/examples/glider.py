"""Stamps a glider, and prints how many cells are alive once the frames show it."""

import json
import sys

from websockets.sync.client import connect  # pip install websockets

url = sys.argv[1] if len(sys.argv) > 1 else "ws://127.0.0.1:8080"
cells: set[tuple[int, ...]] = set()
shown = -1
wanted: int | None = None

with connect(f"{url}/ws?name=Monty", max_size=None) as socket:
    socket.send(json.dumps({"type": "stamp", "pattern": "bo$2bo$3o!", "x": 4, "y": 4}))
    while wanted is None or shown < wanted:
        match json.loads(socket.recv()):
            case {"type": "snapshot", "seq": shown, "cells": alive}:
                cells = set(map(tuple, alive))
            case {"type": "delta", "seq": shown, "born": born, "died": died}:
                cells = cells - set(map(tuple, died)) | set(map(tuple, born))
            case {"type": "ack", "seq": seq}:
                wanted = seq
            case {"type": "error", "message": cause}:
                sys.exit(cause)

print(len(cells), "alive")
