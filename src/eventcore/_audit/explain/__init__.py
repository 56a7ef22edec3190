"""`explain`: one entry of a game, or one move that was not made, with all that decides it.

`explainer` hands the one to `entries` and the other to `trials`. Both use `judging`, which takes the hidden
cards from `secrets`, and the answers under other options from `readings`. `parts` defines the result.
"""

from eventcore._audit.explain.explainer import explain
from eventcore._audit.explain.parts import Consequence, Explanation, Holding, Reading

__all__ = ["Consequence", "Explanation", "Holding", "Reading", "explain"]
