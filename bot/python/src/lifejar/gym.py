"""A jar as a Gymnasium environment. It needs the extra: `pip install "lifejar[gymnasium]"`.

env = gymnasium.make("lifejar.gym:Lifejar-v0", url="ws://127.0.0.1:8080")
"""

import secrets
from contextlib import ExitStack
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ._address import DEFAULT_URL
from ._blocking import connect
from ._http import create, delete

__all__ = ["JarEnv"]

Observation = NDArray[np.int8]

# Dead, alive, and alive in the agent's colour.
_INKS = np.array([[16, 20, 24], [190, 196, 200], [255, 96, 80]], np.uint8)
_PIXELS_PER_CELL = 8


class JarEnv(gymnasium.Env[Observation, np.int64]):
    """Grow a colour in a soup, in an unlisted jar of the environment's own that anyone can watch at `jar.link`.

    An action flips the cell `y * width + x`, or with `width * height` none; then the jar advances by `generations`.
    An observation is two layers of `[y, x]`: the live cells, and those in the agent's colour. The reward is the change
    in the number of the latter. An episode ends when nothing lives. `settings` are those of `Jar.configure`.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 10}

    def __init__(
        self,
        url: str = DEFAULT_URL,
        key: str | None = None,
        width: int = 32,
        height: int = 32,
        generations: int = 1,
        ratio: float = 0.35,
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        self.observation_space = gymnasium.spaces.MultiBinary((2, height, width))
        self.action_space = gymnasium.spaces.Discrete(width * height + 1)
        self.render_mode = render_mode
        self._generations = generations
        self._ratio = ratio
        name = f"gym-{secrets.token_hex(6)}"
        # Only watching is allowed, since a visitor's poke would make an episode unrepeatable.
        settings = {"listed": False, "policy": "watch", **settings}
        link = create(url, name=name, key=key, width=width, height=height, **settings)
        with ExitStack() as leaving:
            leaving.callback(delete, link)
            self.jar = leaving.enter_context(connect(link, name="Agent", colour="red"))
            if self.jar.cells.shape != (height, width):
                raise ValueError("an environment's jar may have up to 1,024² cells")
            self._leaving = leaving.pop_all()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self.jar.reseed(ratio=self._ratio, seed=int(self.np_random.integers(2**53)))
        return self._observe(), self._info()

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self.action_space.contains(action):
            raise ValueError(f"{action!r} is not in {self.action_space}")
        before = self.jar.tally[self.jar.colour]
        y, x = divmod(int(action), self.jar.status.width)
        if y < self.jar.status.height:
            self.jar.toggle(x, y)
        self.jar.step(self._generations)
        reward = float(self.jar.tally[self.jar.colour] - before)
        return self._observe(), reward, self.jar.population == 0, False, self._info()

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        return _INKS[self._observe().sum(axis=0)].repeat(_PIXELS_PER_CELL, 0).repeat(_PIXELS_PER_CELL, 1)

    def close(self) -> None:
        """Deletes the jar."""
        self._leaving.close()

    def _observe(self) -> Observation:
        frame = self.jar.frame
        return np.array([frame.cells, frame.colours == self.jar.colour], np.int8)

    def _info(self) -> dict[str, Any]:
        return {"generation": self.jar.generation, "population": self.jar.population}


gymnasium.register("Lifejar-v0", entry_point="lifejar.gym:JarEnv", max_episode_steps=200)
