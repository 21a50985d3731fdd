"""Times the loop of docs/examples/vector_env.py over Simulate, or over NewGame and Reveal.

Arguments: the server's address, "simulate" or "reveal", games, steps and a seed.
It prints the steps a second, the episodes that ended and the sum of the rewards.
"""

import sys
import time

import grpc
import minesweeper_pb2 as pb
import numpy as np
from vector_env import RESTART, VectorEnv, play

VALUES = bytes.maketrans(b"B12345678XEM", bytes([*range(10), 255, 255]))


class RevealEnv(VectorEnv):
    """Plays the same episodes with one call for each step of each game."""

    def __init__(self, channel, games):
        super().__init__(channel, games)

        def method(name, request, response):
            path = "/minesweeper.v1.MinesweeperService/" + name
            return channel.unary_unary(path, request.SerializeToString, response.FromString)

        self.new_game = method("NewGame", pb.NewGameRequest, pb.NewGameResponse)
        self.reveal = method("Reveal", pb.RevealRequest, pb.RevealResponse)

    def _call(self, request):
        games, cells = self.num_envs, request.step.cells
        if request.HasField("setup"):
            self.seed, cells = request.setup.spec.seed, [RESTART] * games
            self.boards = np.zeros((games, self.rows, self.cols), np.int8)
            self.ids, self.episodes, self.progress = [""] * games, [0] * games, [pb.Progress()] * games
        opened = [self.restart(i) if cell == RESTART else self.move(i, cell) for i, cell in enumerate(cells)]
        return pb.SimulateResponse(boards=self.boards.tobytes(), states=[p.state for p in self.progress], opened=opened)

    def restart(self, i):
        spec = pb.BoardSpec(
            rows=self.rows, cols=self.cols, mines=self.mines, seed=f"{self.seed}/{i}/{self.episodes[i]}"
        )
        made = self.new_game(pb.NewGameRequest(spec=spec, keep_mines_hidden=True))
        self.ids[i], self.progress[i], self.boards[i] = made.game_id, made.game.progress, -1
        self.episodes[i] += 1
        return 0

    def move(self, i, cell):
        row, col = divmod(cell, self.cols)
        update = self.reveal(pb.RevealRequest(game_id=self.ids[i], row=row, col=col)).update
        patch = update.patch
        values = np.frombuffer("".join(patch.board).encode().translate(VALUES), np.int8).reshape(len(patch.board), -1)
        self.boards[i, patch.row : patch.row + values.shape[0], patch.col : patch.col + values.shape[1]] = values
        before, self.progress[i] = self.progress[i], update.progress
        return before.safe_cells_left - update.progress.safe_cells_left


address, kind, games, steps, seed = sys.argv[1:]
games, steps = int(games), int(steps)
with grpc.insecure_channel(address) as channel:
    grpc.channel_ready_future(channel).result()
    env = {"simulate": VectorEnv, "reveal": RevealEnv}[kind](channel, games)
    began = time.perf_counter()
    episodes, total = play(env, steps, seed)
    # The reset counts as a step, as each later restart does.
    print(games * (steps + 1) / (time.perf_counter() - began), episodes, total)
