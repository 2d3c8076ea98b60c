import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

import lifejar


@pytest.mark.filterwarnings("error::UserWarning")
def test_it_passes_the_checker_and_leaves_no_jar_behind(server):
    with gymnasium.make("lifejar.gym:Lifejar-v0", url=server.url, width=12, height=10) as env:
        check_env(env.unwrapped)
    with pytest.raises(lifejar.NotFound):
        lifejar.connect(env.unwrapped.jar.link)


def test_the_reward_is_the_growth_of_the_agents_colour(server):
    # Under B1/S one cell gives birth to eight, and dies.
    with gymnasium.make("lifejar.gym:Lifejar-v0", url=server.url, width=12, height=10, ratio=0, rule="B1/S") as env:
        env.reset(seed=1)
        assert env.step(12 * 10)[1:3] == (0, True)
        env.reset()
        observation, reward, terminated, _, _ = env.step(3 * 12 + 7)
        assert (reward, terminated) == (8, False) and observation[1, 2:5, 6:9].sum() == 8
