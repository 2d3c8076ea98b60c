import json
import threading

import pytest
from conftest import OPERATOR
from websockets.sync.server import serve

import lifejar
from lifejar._address import Address


def test_rate_limits_are_waited_out_for_as_long_as_patience_lasts(limited_server):
    with lifejar.connect(limited_server.url, key=OPERATOR) as keeper:
        keeper.configure(allowance=600)
    row = [(x, 0) for x in range(100)]
    with lifejar.connect(limited_server.url, patience=0) as hasty, lifejar.connect(limited_server.url) as patient:
        hasty.set(row * 6)
        with pytest.raises(lifejar.RateLimited) as refused:
            hasty.set(row * 6)
        assert refused.value.retry_after > 30
        patient.set(row * 6)
        patient.set(row[:5], alive=False)
        assert not patient.cells[0, :5].any()


def test_it_comes_back_after_a_crash_as_who_it_was(limited_server):
    with lifejar.connect(limited_server.url, key=OPERATOR, feeds=["log"]) as jar:
        jar.clear()
        jar.rename("Phoenix")
        jar.recolour("gold")
        jar.toggle(1, 1)
        before = jar.frame
        limited_server.kill()
        limited_server.start()
        jar.until(lambda frame: frame is not before)
        jar.configure(policy="watch")
        seq = jar.toggle(2, 2).seq
        assert jar.tally[lifejar.COLOURS.index("gold")] == 2
        entries = (entry for log in jar.messages() for entry in log["entries"])
        assert next(entry for entry in entries if entry["seq"] == seq)["actor"] == "Phoenix"


def test_it_comes_back_with_a_key_shown_since_to_a_jar_that_has_shrunk_away_from_its_view(limited_server):
    with lifejar.connect(limited_server.url) as jar:
        jar.send("auth", key=OPERATOR)
        jar.configure(width=300, policy="watch")
        jar.look(280, 0, 9, 9)
        limited_server.kill()
        limited_server.command += ["--width", "20"]
        limited_server.start()
        assert jar.until(lambda frame: frame.view.x == 0).cells.shape == (128, 20)
        jar.clear()
        assert jar.population == 0 and not jar.status.rested


def test_it_gives_up_on_a_server_that_stays_away(limited_server):
    with lifejar.connect(limited_server.url, patience=0.1) as jar:
        limited_server.kill()
        with pytest.raises(lifejar.Disconnected, match="cannot reach"):
            jar.until(lambda frame: False)
    with pytest.raises(lifejar.Disconnected, match="cannot reach"):
        lifejar.connect(limited_server.url)
    with pytest.raises(lifejar.Disconnected, match="closed"):
        jar.start()


def test_a_muted_removed_or_deleted_visitor_is_told_so(link):
    with lifejar.connect(link, feeds=["presence"]) as keeper, lifejar.connect(keeper.link, name="Pest") as pest:
        visitors = (visitor for presence in keeper.messages() for visitor in presence["visitors"])
        visitor = next(visitor["id"] for visitor in visitors if visitor["name"] == "Pest")
        keeper.mute(visitor)
        with pytest.raises(lifejar.Forbidden, match="muted"):
            pest.toggle(0, 0)
        keeper.remove(visitor)
        with pytest.raises(lifejar.Disconnected, match="removed"):
            list(pest.frames())
        lifejar.delete(link)
        with pytest.raises(lifejar.Disconnected, match="deleted"):
            list(keeper.frames())


def test_a_later_release_may_say_new_things_and_a_lost_answer_is_not_sent_again():
    view = {"x": 0, "y": 0, "width": 2, "height": 1}
    heard = []

    def later_release(socket):
        for message in [
            {"type": "welcome", "you": {"name": "A", "colour": 1, "role": "ghost"}},
            {"type": "weather"},
            {"type": "status", "width": 2, "height": 1, "edge": "klein", "rule": "R2,C0", "wind": 3},
            {"type": "snapshot", "seq": 0, "generation": 0, "population": 1, "view": view, "cells": [[1, 0]]},
        ]:
            socket.send(json.dumps(message))
        for message in map(json.loads, socket):
            heard.append(message["type"])
            if message["type"] == "toggle":
                return
            socket.send(json.dumps({"type": "error", "id": message["id"], "code": "frozen", "message": "too cold"}))

    with serve(later_release, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever).start()
        with lifejar.connect(f"127.0.0.1:{server.socket.getsockname()[1]}") as jar:
            assert (jar.status.edge, jar.status.rule, jar.cells.tolist()) == ("klein", "R2,C0", [[False, True]])
            with pytest.raises(lifejar.OutcomeUnknown):
                jar.toggle(0, 0)
            with pytest.raises(lifejar.Refusal, match="too cold") as refused:
                jar.start()
    assert refused.value.code == "frozen" and heard == ["toggle", "start"]


@pytest.mark.parametrize(
    ("url", "meant"),
    [
        (" a:1 ", ("http://a:1", "main", None)),
        ("wss://a/life/ws", ("https://a/life", "main", None)),
        ("ws://a/ws?jar=attic", ("http://a", "attic", None)),
        ("https://a/life/j/class/#at=1,2&key=a%2Bb", ("https://a/life", "class", "a+b")),
        ("https://a/embed/class?qr", ("https://a", "class", None)),
    ],
)
def test_any_address_that_a_user_may_paste_works(url, meant):
    assert Address.parse(url) == Address(*meant)
