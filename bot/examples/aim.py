"""Shoots a glider down in a running jar, with a second one that leaves at just the right generation."""

import sys

import lifejar

with lifejar.connect(*sys.argv[1:], name="Archer") as jar:
    jar.load("bo$2bo$3o!", 0, 0)
    jar.start()
    jar.stamp("3o$o$bo!", 27, 26, at=60)
    jar.until(lambda frame: frame.population == 0, timeout=30)
    print("both are gone at generation", jar.generation)
