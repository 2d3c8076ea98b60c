"""Plays red against `lifejar-bot garden --colour green`, by dropping R-pentominoes on the cells of other colours."""

import random
import sys

import lifejar

with lifejar.connect(*sys.argv[1:], name="Rival", colour="red") as jar:
    for _ in range(10):
        theirs = [(x, y) for x, y in jar.frame.live_cells() if jar.colours[y, x] != jar.colour]
        jar.stamp("r-pentomino", *random.choice(theirs or [(9, 9)]))
        print(f"red {jar.tally[1]}, green {jar.tally[8]}")
        jar.start()
        jar.wait(30)
