"""Many games of Minesweeper as one Gymnasium vector environment.

It needs Gymnasium 1.1 or later, grpcio and protobuf. From the repository's root, with a server running:

    protoc -I proto --python_out=docs/examples minesweeper.proto
    python3 docs/examples/vector_env.py 127.0.0.1:50051
"""

import queue
import sys
from collections.abc import Iterator
from typing import Any

import grpc
import gymnasium
import minesweeper_pb2 as pb
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

HIDDEN, EXPLODED = -1, 9  # in an observation; 0 to 8 are open cells
RESTART = -1  # in place of a cell, starts a game's next episode

Cells = NDArray[np.int8]
Actions = NDArray[np.int64]
Info = dict[str, NDArray[Any]]


class VectorEnv(gymnasium.vector.VectorEnv[Cells, Actions, NDArray[Any]]):
    """Plays its games on one Simulate stream.

    An observation is a games x rows x cols array. An action is the cell to reveal, as
    row * cols + col, and info["action_mask"] has a 1 for each cell that is hidden. A game
    whose episode has ended ignores its next action, and starts again.

    An episode is truncated after max_episode_steps. The default is the number of safe
    cells, which is enough for any policy that only reveals hidden ones.
    """

    def __init__(
        self,
        channel: grpc.Channel,
        games: int = 1024,
        rows: int = 16,
        cols: int = 30,
        mines: int = 99,
        max_episode_steps: int | None = None,
    ) -> None:
        self._requests: queue.SimpleQueue[pb.SimulateRequest | None] = queue.SimpleQueue()
        self._responses: Iterator[pb.SimulateResponse] | None = None
        if max_episode_steps is not None and max_episode_steps < 1:
            raise ValueError(f"max_episode_steps is {max_episode_steps}; it must be at least 1")
        self.num_envs, self.rows, self.cols, self.mines = games, rows, cols, mines
        self.safe_cells = rows * cols - mines
        self.max_episode_steps = max_episode_steps or self.safe_cells

        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.single_observation_space = gymnasium.spaces.Box(HIDDEN, EXPLODED, (rows, cols), np.int8)
        self.single_action_space = gymnasium.spaces.Discrete(rows * cols)
        self.observation_space = batch_space(self.single_observation_space, games)
        self.action_space = batch_space(self.single_action_space, games)

        self._simulate = channel.stream_stream(
            "/minesweeper.v1.MinesweeperService/Simulate",
            pb.SimulateRequest.SerializeToString,
            pb.SimulateResponse.FromString,
        )

    def reset(self, seed: int | str | None = None, options: dict[str, Any] | None = None) -> tuple[Cells, Info]:
        """Starts all the games anew. A seed also fixes the boards of later resets that have none.

        info["seed"] holds the server's seed, once for each game: episode k of game i is the
        board that NewGame deals from "SEED/i/k".
        """
        if options:
            raise ValueError(f"reset starts all the games anew, and takes no options; got {list(options)}")
        if seed is None or seed == "":
            seed = self.np_random.bytes(16).hex()
        elif isinstance(seed, str):
            self.np_random = np.random.default_rng(list(seed.encode()))
        else:
            super().reset(seed=seed)

        self.close_extras()
        self.closed = False
        self._requests = queue.SimpleQueue()
        self._responses = self._simulate(iter(self._requests.get, None))
        self._steps = np.zeros(self.num_envs, np.int64)
        self._ended = np.zeros(self.num_envs, np.bool_)

        spec = pb.BoardSpec(rows=self.rows, cols=self.cols, mines=self.mines, seed=str(seed))
        response = self._call(pb.SimulateRequest(setup=pb.SimulateSetup(spec=spec, games=self.num_envs)))
        observations, info = self._observe(response)
        info["seed"] = np.full(self.num_envs, spec.seed, object)
        return observations, info

    def step(self, actions: Actions) -> tuple[Cells, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], Info]:
        """The reward is the share of the safe cells that a move opens, or -1 for a mine."""
        response = self._call(pb.SimulateRequest(step=pb.SimulateStep(cells=self._cells(actions))))
        states = np.array(response.states[:])
        rewards = np.array(response.opened[:]) / self.safe_cells
        rewards[states == pb.STATE_LOST] = -1

        self._steps = np.where(self._ended, 0, self._steps + 1)
        terminated = states != pb.STATE_PLAYING
        truncated = ~terminated & (self._steps >= self.max_episode_steps)
        self._ended = terminated | truncated
        observations, info = self._observe(response)
        return observations, rewards, terminated, truncated, info

    def close_extras(self, **kwargs: Any) -> None:
        """Ends the stream, which frees its games on the server. The channel stays open."""
        self._requests.put(None)
        self._responses = None

    def _cells(self, actions: Actions) -> list[int]:
        """Refuses bad actions here, since the server would end the stream and lose every game."""
        if self._responses is None:
            raise gymnasium.error.ResetNeeded("call reset before step")
        actions = np.asarray(actions)
        if actions.shape != (self.num_envs,):
            raise ValueError(f"actions has the shape {actions.shape}; give one for each of the {self.num_envs} games")
        last = self.rows * self.cols - 1
        off_board = ~self._ended & ((actions < 0) | (actions > last))
        if off_board.any():
            i = off_board.argmax()
            raise ValueError(f"actions[{i}] is {actions[i]}, which is not in the range 0 to {last}")
        cells: list[int] = np.where(self._ended, RESTART, actions.astype(np.int64, casting="same_kind")).tolist()
        return cells

    def _call(self, request: pb.SimulateRequest) -> pb.SimulateResponse:
        assert self._responses is not None
        self._requests.put(request)
        return next(self._responses)

    def _observe(self, response: pb.SimulateResponse) -> tuple[Cells, Info]:
        # The copy is writable, which wrappers that change observations in place need.
        cells = np.frombuffer(response.boards, np.int8).reshape(self.num_envs, -1).copy()
        return cells.reshape(self.num_envs, self.rows, self.cols), {"action_mask": (cells == HIDDEN).view(np.int8)}


def random_policy(rng: np.random.Generator, action_mask: Cells) -> Actions:
    """Picks a hidden cell in each game that has one. It is far faster than action_space.sample."""
    hidden = action_mask.view(np.bool_)
    actions = np.zeros(len(hidden), np.int64)
    undecided = np.flatnonzero(hidden.any(axis=1))
    while undecided.size:
        actions[undecided] = rng.integers(hidden.shape[1], size=undecided.size)
        undecided = undecided[~hidden[undecided, actions[undecided]]]
    return actions


def play(env: VectorEnv, steps: int, seed: int | str | None = None) -> tuple[int, float]:
    """Plays at random. Returns how many episodes ended, and the sum of all rewards."""
    rng = np.random.default_rng(0)
    episodes, total = 0, 0.0
    _, info = env.reset(seed=seed)
    for _ in range(steps):
        _, rewards, terminated, truncated, info = env.step(random_policy(rng, info["action_mask"]))
        episodes += int(np.count_nonzero(terminated | truncated))
        total += float(rewards.sum())
    env.close()
    return episodes, total


if __name__ == "__main__":
    with grpc.insecure_channel(sys.argv[1]) as channel:
        episodes, total = play(VectorEnv(channel), steps=100)
    print(f"{episodes} episodes, with a mean reward of {total / episodes:.2f}")
