"""Tests docs/examples/vector_env.py against the server at the address in its first argument."""

import sys
import unittest
import warnings

import grpc
import gymnasium
import minesweeper_pb2 as pb
import numpy as np
from gymnasium.wrappers import TransformObservation, vector
from vector_env import EXPLODED, HIDDEN, VectorEnv

GAMES, ROWS, COLS, MINES = 8, 5, 6, 7
CORNERS = np.zeros(GAMES, np.int64)

channel = grpc.insecure_channel(sys.argv.pop(1))


def first_boards(env, seed=None):
    env.reset(seed=seed)
    return env.step(CORNERS)[0].tolist()


def dealt_corner(seed):
    """Returns the board that NewGame deals from a seed, once its corner is revealed."""
    new_game = channel.unary_unary(
        "/minesweeper.v1.MinesweeperService/NewGame", pb.NewGameRequest.SerializeToString, pb.NewGameResponse.FromString
    )
    spec = pb.BoardSpec(rows=ROWS, cols=COLS, mines=MINES, seed=seed, start=pb.Cell(row=0, col=0))
    board = new_game(pb.NewGameRequest(spec=spec)).game.board
    return [["B12345678".find(char) for char in row] for row in board]


class VectorEnvTest(unittest.TestCase):
    def setUp(self):
        self.enterContext(warnings.catch_warnings(action="error"))  # Gymnasium warns of what an environment lacks

    def make(self, **arguments):
        env = VectorEnv(channel, GAMES, ROWS, COLS, MINES, **arguments)
        env.action_space.seed(0)
        self.addCleanup(env.close)
        return env

    def test_results_fit_the_spaces(self):
        env = self.make()
        self.assertIsInstance(env, gymnasium.vector.VectorEnv)
        observations, info = env.reset(seed=0)
        self.assertTrue((observations == HIDDEN).all())
        for _ in range(30):
            self.assertIn(observations, env.observation_space)
            self.assertIn(observations[0], env.single_observation_space)
            cells, mask = observations.reshape(GAMES, -1), info["action_mask"]
            self.assertEqual(cells[0, env.single_action_space.sample(mask=mask[0])], HIDDEN)
            actions = env.action_space.sample(mask=tuple(mask))
            self.assertTrue((cells[range(GAMES), actions] == HIDDEN).all())
            observations, rewards, terminated, truncated, info = env.step(actions)
            lost = (observations == EXPLODED).any(axis=(1, 2))
            self.assertEqual((rewards == -1).tolist(), lost.tolist())
            self.assertTrue(terminated[lost].all())
            self.assertFalse(truncated.any())

    def test_a_seed_fixes_later_resets(self):
        for seed, other in (0, 1), ("text", "other"):
            env, twin = self.make(), self.make()
            boards = [first_boards(env, seed), first_boards(env), first_boards(env)]
            self.assertEqual(boards, [first_boards(twin, seed), first_boards(twin), first_boards(twin)])
            boards += [first_boards(env, other), first_boards(env)]
            self.assertEqual(len({str(board) for board in boards}), 5)
        self.assertNotEqual(first_boards(self.make()), first_boards(self.make()))

    def test_the_seed_in_info_deals_the_same_boards(self):
        env = self.make()
        env.reset(seed=0)
        seed = env.reset()[1]["seed"][3]
        self.assertEqual(env.step(CORNERS)[0][3].tolist(), dealt_corner(f"{seed}/3/0"))

    def test_clicking_open_cells_is_truncated(self):
        for limit, steps in (3, 3), (None, ROWS * COLS - MINES):
            env = vector.RecordEpisodeStatistics(self.make(max_episode_steps=limit))
            env.reset(seed=0)
            for episode in range(2):
                for step in range(1, steps + 1):
                    observations, _, terminated, truncated, info = env.step(CORNERS)
                    self.assertEqual(truncated.tolist(), [step == steps] * GAMES)
                    self.assertFalse(terminated.any())
                self.assertEqual(info["episode"]["l"].tolist(), [steps] * GAMES)
                self.assertEqual(observations[1].tolist(), dealt_corner(f"0/1/{episode}"))

                observations, rewards, terminated, truncated, _ = env.step(CORNERS)
                self.assertTrue((observations == HIDDEN).all())
                self.assertFalse(rewards.any() or terminated.any() or truncated.any())

    def test_a_win_on_the_last_step_is_not_truncated(self):
        env = VectorEnv(channel, games=1, rows=2, cols=2, mines=0, max_episode_steps=1)
        env.reset()
        self.assertEqual([result[0] for result in env.step([0])[1:4]], [1, True, False])
        env.close()

    def test_wrappers(self):
        env = vector.RecordEpisodeStatistics(self.make())
        env = vector.VectorizeTransformObservation(env, TransformObservation, func=abs, observation_space=None)
        env = vector.FlattenObservation(vector.DtypeObservation(env, np.float32))
        env = vector.ClipReward(vector.NormalizeReward(vector.NormalizeObservation(env)), -1, 1)
        env = vector.DictInfoToList(env)
        _, infos = env.reset(seed=0)
        self.assertEqual(infos[0]["seed"], "0")
        returns = []
        for _ in range(40):
            actions = env.action_space.sample(mask=tuple(info["action_mask"] for info in infos))
            observations, _, terminated, _, infos = env.step(actions)
            self.assertEqual(observations.shape, (GAMES, ROWS * COLS))
            self.assertEqual(["episode" in info for info in infos], terminated.tolist())
            returns += [info["episode"]["r"] for info in infos if "episode" in info]
        self.assertGreater(len(returns), GAMES)
        self.assertTrue(all(-1 < total < 0 or np.isclose(total, 1) for total in returns), returns)

    def test_mistakes_are_named_and_lose_no_game(self):
        self.assertRaisesRegex(ValueError, "max_episode_steps is 0", self.make, max_episode_steps=0)
        env = self.make()
        self.assertRaises(gymnasium.error.ResetNeeded, env.step, CORNERS)
        boards = first_boards(env, 0)
        self.assertRaisesRegex(ValueError, r"actions\[0\] is -1", env.step, CORNERS - 1)
        self.assertRaisesRegex(ValueError, r"actions\[7\] is 30", env.step, np.arange(23, 31))
        self.assertRaisesRegex(ValueError, "one for each of the 8 games", env.step, [0])
        self.assertRaises(TypeError, env.step, CORNERS + 0.5)
        self.assertRaisesRegex(ValueError, "reset_mask", env.reset, options={"reset_mask": CORNERS == 0})
        self.assertEqual(env.step(CORNERS)[0].tolist(), boards)

        for _ in range(2):
            env.close()
            self.assertRaises(gymnasium.error.ResetNeeded, env.step, CORNERS)
            self.assertEqual(first_boards(env, 0), boards)


unittest.main()
