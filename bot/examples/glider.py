"""Stamps a glider, and counts the cells in its own copy of the jar."""

import sys

import lifejar

with lifejar.connect(*sys.argv[1:], name="Monty") as jar:
    jar.stamp("glider", 4, 4)
    print(jar.cells.sum(), "alive")
