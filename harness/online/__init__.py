"""Agents that explore an episodic MDP whose rewards they know, and the bounds on their regret.

An agent plays episodes of `H` steps, and fixes its policy before each. The regret of an episode is
the optimal value of the start less the exact value of that policy. The agents are those of
`Formal/Online/`, and ties go to the first action.

>>> from harness import online
>>> task = online.Task([[[1, 0], [0, 1]]] * 2, [[0, 0], [1, 1]], horizon=2)
>>> float(online.UCBVI().regrets(task, episodes=10_000).sum())
158.0
"""

from harness.online.agents import PSRL, UCBVI, Agent, DirichletPSRL, EpsilonGreedy, QLearning
from harness.online.bounds import level, lower_bound
from harness.online.task import Task

__all__ = [
    "PSRL",
    "UCBVI",
    "Agent",
    "DirichletPSRL",
    "EpsilonGreedy",
    "QLearning",
    "Task",
    "level",
    "lower_bound",
]
