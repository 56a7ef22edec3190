"""The manual's hold'em, and seeded hands that PokerKit plays and writes, as a check on it."""

from random import Random

from pokerkit import Automation, HandHistory, Mode, NoLimitTexasHoldem

from tests.games.small import from_the_manual

holdem = from_the_manual("holdem", "holdem/__init__.py")

BY_ITSELF = (
    Automation.ANTE_POSTING,
    Automation.BET_COLLECTION,
    Automation.BLIND_OR_STRADDLE_POSTING,
    Automation.RUNOUT_COUNT_SELECTION,
    Automation.HOLE_CARDS_SHOWING_OR_MUCKING,
    Automation.HAND_KILLING,
    Automation.CHIPS_PUSHING,
    Automation.CHIPS_PULLING,
)


def hand(rng, stacks, *, antes=0, blinds=(50, 100), dead_antes=False, folding=0.55):
    """The hand as PHH, and what each player gained. `folding` is the chance of a fold to a bet."""
    game = NoLimitTexasHoldem(BY_ITSELF, not dead_antes, antes, blinds, 100, mode=Mode.CASH_GAME)
    state = game(stacks, len(stacks))
    deck = rng.sample([rank + suit for rank in "23456789TJQKA" for suit in "cdhs"], 52)
    while state.status:
        if state.can_deal_hole():
            state.deal_hole(deck.pop() + deck.pop())
        elif state.can_burn_card():
            state.burn_card("??")
        elif state.can_deal_board():
            state.deal_board("".join(deck.pop() for _ in range(state.board_dealing_count)))
        elif state.checking_or_calling_amount and rng.random() < folding:
            state.fold()
        elif rng.random() < 0.4 and may_raise(state):
            least = state.min_completion_betting_or_raising_to_amount
            most = state.max_completion_betting_or_raising_to_amount
            state.complete_bet_or_raise_to(min(most, least + 50 * rng.randrange(8)))
        else:
            state.check_or_call()
    return HandHistory.from_game_state(game, state, finishing_stacks=state.stacks), state.payoffs


def may_raise(state):
    """PokerKit lets a player raise again after some all-ins that are short of the minimum bet."""
    faces_a_short_all_in = 0 < state.checking_or_calling_amount < 100 and not all(state.stacks)
    return state.can_complete_bet_or_raise_to() and not faces_a_short_all_in


def six_handed(number, seed, stacks):
    """So many hands as `.phhs`, in which each player has one of those stacks."""
    rng = Random(seed)
    return HandHistory.dumps_all(hand(rng, rng.choices(stacks, k=6))[0] for _ in range(number))
