"""`explain`: one entry of a game, or one move that was not made, with all that decides it."""

from eventcore._audit.explain.explainer import explain
from eventcore._audit.explain.parts import Consequence, Explanation, Holding, Reading

__all__ = ["Consequence", "Explanation", "Holding", "Reading", "explain"]
