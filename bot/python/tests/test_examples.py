import os
import subprocess
import sys

from conftest import PROGRAM, ROOT


def printed(example, link):
    command = [sys.executable, ROOT / "bot/examples" / example, link]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    return subprocess.run(command, env=env, check=True, stdout=subprocess.PIPE, text=True, timeout=60).stdout


def test_glider(link):
    assert printed("glider.py", link) == "5 alive\n"


def test_aim(jar, link):
    jar.configure(rate=60)
    assert printed("aim.py", link) == "both are gone at generation 80\n"


def test_rival(jar, link):
    jar.configure(rate=200)
    gardening = [PROGRAM.with_name("lifejar-bot"), "--url", link, "--colour", "green", "garden", "--count", "1"]
    subprocess.run(gardening, check=True, timeout=60)
    scores = printed("rival.py", link).splitlines()
    assert len(scores) == 10 and not all(score.startswith("red 0,") for score in scores)
