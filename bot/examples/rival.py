"""Plays red against `lifejar-bot garden --colour green`, by dropping R-pentominoes near cells of other colours."""

import random
import sys

import lifejar

with lifejar.connect(*sys.argv[1:], name="Rival", colour="red") as jar:
    for _ in range(10):
        theirs = [(x, y) for x, y in jar.frame.live_cells() if jar.colours[y, x] != jar.colour]
        x, y = random.choice(theirs or [(0, 0)])
        # Right on top of them it would be outvoted before it could grow.
        jar.stamp("r-pentomino", (x + 12) % jar.status.width, (y + 12) % jar.status.height)
        print(f"red {jar.tally[1]}, green {jar.tally[8]}")
        jar.start()
        jar.wait(30)
