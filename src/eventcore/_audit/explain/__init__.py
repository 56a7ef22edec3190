"""`explain`: one entry of a game, or one move that was not made, with all that decides it.

`asking` reads the game and finds what was asked about. The `explainer` answers, with the hidden cards from
`secrets`, and the answers under other options from `readings`. `parts` defines the result.
"""

from eventcore._audit.explain.asking import explain
from eventcore._audit.explain.parts import Consequence, Explanation, Holding, Reading

__all__ = ["Consequence", "Explanation", "Holding", "Reading", "explain"]
