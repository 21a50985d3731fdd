"""Many games of Minesweeper as one vector environment, in Gymnasium's style.

It needs grpcio, protobuf and NumPy. From the repository's root, with a server running:

    protoc -I proto --python_out=docs/examples minesweeper.proto
    python3 docs/examples/vector_env.py 127.0.0.1:50051
"""

import queue
import sys

import grpc
import numpy as np

import minesweeper_pb2 as pb

HIDDEN = -1  # 0 to 8 are open cells, and 9 is an exploded mine


class VectorEnv:
    """An observation is a read-only games x rows x cols array of int8. An action is the
    cell to reveal, as row * cols + col. A game that has ended restarts on the next step."""

    def __init__(self, channel, games=1024, rows=16, cols=30, mines=99):
        self.games, self.rows, self.cols, self.mines = games, rows, cols, mines
        self.simulate = channel.stream_stream(
            "/minesweeper.v1.MinesweeperService/Simulate",
            pb.SimulateRequest.SerializeToString,
            pb.SimulateResponse.FromString,
        )
        self.requests = queue.SimpleQueue()

    def reset(self, seed=""):
        """Starts all the games anew. With no seed, the server picks one."""
        self.close()
        self.requests = queue.SimpleQueue()
        self.responses = self.simulate(iter(self.requests.get, None))
        spec = pb.BoardSpec(rows=self.rows, cols=self.cols, mines=self.mines, seed=seed)
        response = self.call(setup=pb.SimulateSetup(spec=spec, games=self.games))
        observations, info = self.observe(response.boards)
        return observations, {**info, "seed": response.seed}

    def step(self, actions):
        """The reward is the share of the safe cells that a move opens, or -1 for a mine."""
        response = self.call(step=pb.SimulateStep(cells=np.asarray(actions).tolist()))
        observations, info = self.observe(response.boards)
        states = np.array(response.states[:])
        rewards = np.array(response.opened[:]) / (self.rows * self.cols - self.mines)
        rewards[states == pb.STATE_LOST] = -1
        terminated, truncated = states != pb.STATE_PLAYING, np.zeros(self.games, bool)
        return observations, rewards, terminated, truncated, info

    def close(self):
        self.requests.put(None)

    def call(self, **request):
        self.requests.put(pb.SimulateRequest(**request))
        return next(self.responses)

    def observe(self, boards):
        cells = np.frombuffer(boards, np.int8).reshape(self.games, -1)
        return cells.reshape(self.games, self.rows, self.cols), {"action_mask": cells == HIDDEN}


def random_policy(rng, action_mask):
    """Picks a hidden cell in each game that has one."""
    actions = np.zeros(len(action_mask), int)
    undecided = np.flatnonzero(action_mask.any(axis=1))
    while undecided.size:
        actions[undecided] = rng.integers(action_mask.shape[1], size=undecided.size)
        undecided = undecided[~action_mask[undecided, actions[undecided]]]
    return actions


def play(env, steps, seed=""):
    """Plays at random. Returns how many episodes ended, and the sum of all rewards."""
    rng = np.random.default_rng(0)
    episodes = total = 0
    _, info = env.reset(seed)
    for _ in range(steps):
        _, rewards, terminated, _, info = env.step(random_policy(rng, info["action_mask"]))
        episodes += terminated.sum()
        total += rewards.sum()
    env.close()
    return episodes, total


if __name__ == "__main__":
    with grpc.insecure_channel(sys.argv[1]) as channel:
        episodes, total = play(VectorEnv(channel), steps=100)
    print(f"{episodes} episodes, with a mean reward of {total / episodes:.2f}")
