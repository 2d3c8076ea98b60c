import asyncio
import gzip
import json

import numpy as np
import pytest
from conftest import OPERATOR

import lifejar

GLIDER = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]], bool)


def test_each_call_returns_once_the_mirror_shows_it(jar):
    jar.stamp(GLIDER, np.int64(5), 6)
    before = jar.frame
    jar.step(4)
    assert (jar.generation, jar.population, jar.cells.shape) == (4, 5, (48, 64))
    assert (jar.cells[7:10, 6:9] == GLIDER).all() and (before.cells[6:9, 5:8] == GLIDER).all()
    jar.toggle(0, 0)
    jar.set(np.array([[1, 0], [2, 0]]))
    jar.set([(1, 0)], alive=False)
    jar.patch(6, 7, 3, 3, "o!")
    assert jar.frame.live_cells() == [(0, 0), (2, 0), (6, 7)]
    jar.restore(*jar.clear().undo)
    assert jar.population == 3
    with pytest.raises(ValueError, match="read-only"):
        jar.cells[0, 0] = False


def test_the_mirror_of_a_running_jar_equals_a_newcomers_snapshot(jar, link):
    assert jar.reseed(seed=7).seed == 7
    jar.configure(rate=200)
    jar.start()
    for colour in range(1, 9):
        jar.recolour(colour)
        jar.stamp("acorn", 7 * colour, 20)
    jar.until(lambda frame: frame.generation > 30)
    jar.stop()
    with lifejar.connect(link) as newcomer:
        assert (newcomer.cells == jar.cells).all() and (newcomer.colours == jar.colours).all()
    assert (jar.cells == json.loads(jar.export("json"))).all()
    assert sum(jar.tally) == jar.population and sum(jar.tally[1:]) > 0 and jar.colour == 8


def test_timed_commands(jar):
    jar.stamp("blinker", 5, 5)
    jar.configure(rate=50)
    at = jar.start().generation + 50
    assert jar.stop(at=at).generation == jar.generation == at
    with pytest.raises(lifejar.TooLate):
        jar.toggle(0, 0, at=1)


def test_a_jar_is_mirrored_whole_if_it_can_be_and_else_in_part(jar):
    jar.configure(width=1000, height=700)
    assert jar.cells.shape == (700, 1000)
    jar.send("auth", key=OPERATOR)
    jar.configure(width=4096, height=4096)
    assert jar.frame.view == (1792, 1792, 512, 512)
    jar.configure(width=1000, height=700)
    jar.toggle(900, 600)
    jar.look(890, 590, 20, 20)
    assert jar.frame.view == (768, 512, 232, 128)
    assert jar.frame.live_cells() == [(900, 600)] and jar.cells[600 - 512, 900 - 768]


def test_files_and_the_census(jar, tmp_path):
    file = tmp_path / "wide.rle.gz"
    file.write_bytes(gzip.compress(b"x = 102, y = 2\n2o98b2o$2o98b2o!"))
    with pytest.raises(lifejar.TooLarge) as refused:
        jar.upload(file)
    assert refused.value.needs[0] >= 102
    jar.configure(edge="dead")
    jar.upload(file, grow=True)
    assert jar.population == 8 and jar.census()["census"] == {"xs4_33": 2}
    cells = jar.cells
    jar.clear()
    jar.load(cells)
    assert (jar.cells == cells).all()
    with pytest.warns(UserWarning, match="B36/S23"):
        jar.stamp("x = 1, y = 1, rule = B36/S23\no!", 9, 9)


def test_refusals_name_their_cause_and_leave_the_connection_open(jar, server):
    with pytest.raises(lifejar.OutOfBounds, match="outside this 64×48 jar") as refused:
        jar.toggle(64, 0)
    assert refused.value.cause == {"type": "cell_outside", "x": 64, "y": 0, "width": 64, "height": 48}
    for error, mistake in [
        (lifejar.BadPattern, lambda: jar.stamp("glidr", 0, 0)),
        (lifejar.BadMessage, lambda: jar.configure(speed=3)),
        (lifejar.TooLarge, lambda: jar.load(np.ones((1024, 1024)))),
        (lifejar.NotFound, lambda: lifejar.connect(server.url, "nowhere")),
        (lifejar.Forbidden, lambda: lifejar.connect(jar.link, key="wrong")),
        (lifejar.Exists, lambda: lifejar.create(server.url, name="main")),
        (TypeError, lambda: jar.stamp([1, 1], 0, 0)),
        (ValueError, lambda: jar.recolour("mauve")),
        (ValueError, lambda: lifejar.connect("ftp://example.org")),
        (TimeoutError, lambda: jar.until(lambda frame: frame.population, timeout=0.01)),
        (RuntimeError, lambda: jar.until(lambda frame: jar.clear())),
    ]:
        with pytest.raises(error):
            mistake()
    assert jar.toggle(0, 0).seq == jar.frame.seq and jar.population == 1


def test_asyncio_with_feeds_and_commands_at_once(link):
    async def play():
        async with lifejar.connect_async(link, name="Ada", feeds=["hands"]) as jar:
            acks = await asyncio.gather(*(jar.toggle(x, 0) for x in range(20)))
            assert [ack.seq - acks[0].seq for ack in acks] == list(range(20))
            assert (await anext(jar.frames())).population == 20
            await jar.cursor(1, 2)
            await jar.sketch([(3, 3)])
            await jar.sketch()
            await jar.sign("nice", 4, 5)
            async for hands in jar.messages():
                if hands.get("signs"):
                    return hands["signs"][0]

    sign = asyncio.run(play())
    assert (sign["name"], sign["sign"], sign["x"]) == ("Ada", "nice", 4)
