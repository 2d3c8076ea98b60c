"""Jars whose cells are more than alive or dead, or that have no edge."""

import lifejar


def test_dying_cells_are_mirrored(jar, link):
    jar.configure(rule="B2/S/C4")
    jar.set([(5, 5), (6, 5)])
    for state in 2, 3, 0:
        jar.step()
        assert jar.frame.dying[5, 5] == state and not jar.cells[5, 5]
    jar.step(9)
    with lifejar.connect(link) as newcomer:
        assert (newcomer.frame.dying == jar.frame.dying).all() and jar.frame.dying.any()


def test_a_glider_is_followed_across_the_plane(jar):
    jar.configure(width=600, height=600)
    jar.configure(edge="plane")
    x, y = jar.status.origin
    jar.stamp("bo$2bo$3o!", x, y)
    before = jar.frame.live_cells()
    assert len(before) == 5 and before[0] == (x + 1, y)
    assert jar.jump(4_000_000).generation == jar.generation == 4_000_000
    assert jar.population == 5 and not jar.cells.any()
    jar.look(x + 1_000_000, y + 1_000_000, 3, 3)
    assert jar.frame.live_cells() == [(x + 1_000_000, y + 1_000_000) for x, y in before]
