"""Exact deduction: whether some filling-in of the unseen cards makes all of a game legal."""

from eventcore._audit.deduction.possible import Possible, possible_cards
from eventcore._audit.deduction.verdict import Deduced, deduce

__all__ = ["Deduced", "Possible", "deduce", "possible_cards"]
