"""The rules of bridge as they are cited. The numbers are those of the Laws of Duplicate Bridge, 2017."""

from eventcore.game import Option, Rule

DEAL = Rule("bridge/deal", "each of the four players is dealt thirteen cards, face down.", section="Law 6")

AUCTION = Rule(
    "bridge/auction",
    "the dealer calls first and the others follow clockwise, until all have passed or three have passed a "
    "call. The last bid is the contract, and the first of that side to name its strain is declarer.",
    section="Laws 17 and 22",
    ruling="a call out of turn is taken as accepted (Law 29), and the next is from the caller's left. But if "
    "three passes leave a player without a turn, the auction goes back to that player (Law 17D3).",
)
INSUFFICIENT_BID = Rule(
    "bridge/insufficient-bid",
    "a bid is for more tricks than the one before, or for as many in a higher strain: clubs, diamonds, "
    "hearts, spades, notrump.",
    section="Law 18",
    ruling="one that falls short is taken as accepted (Law 27), and is then the bid to beat.",
    can_stand=True,
)
DOUBLE = Rule(
    "bridge/double",
    "only an opponent's bid can be doubled, and only an opponent's double redoubled, with nothing but passes "
    "since.",
    section="Law 19",
)

LEAD = Rule(
    "bridge/lead",
    "the defender on declarer's left leads to the first trick, and the hand that wins a trick leads to the "
    "next.",
    section="Laws 41 and 44",
    ruling="a lead out of turn, or from the wrong one of declarer's hands, is taken as accepted (Laws 53 and "
    "55). The last trick is won as if the right hand had led (Law 53A).",
    can_stand=True,
)
DUMMY = Rule(
    "bridge/dummy",
    "after the opening lead, declarer's partner lays the hand face up, and declarer plays its cards.",
    section="Law 41",
)
SWAP = Rule(
    "bridge/swap",
    "when the wrong defender has made the opening lead, declarer may change roles with dummy.",
    section="Law 54",
    ruling="dummy's hand is face up by then, so a log shows both hands to all.",
)
HAND = Rule("bridge/hand", "a card is played from the hand that holds it.", section="Law 45")
TRICK = Rule(
    "bridge/trick",
    "once the auction is over, each hand plays a card to each trick, clockwise from the lead. The highest "
    "trump wins it, or else the highest card of the suit that was led.",
    section="Law 44",
)
REVOKE = Rule(
    "bridge/revoke",
    "a hand that has a card of the suit that was led must play one.",
    section="Laws 44 and 61",
    ruling="a revoke stands as played, and only a director transfers tricks.",
    can_stand=True,
    offence="revokes: the hand has a card of the suit that was led",
)
CLAIM = Rule(
    "bridge/claim",
    "during the play, anybody but dummy may claim a number of tricks. The board ends there if the other side "
    "agrees.",
    section="Laws 68 and 69",
    ruling="a claim names the side's total. Either opponent may agree, and anybody may contest it (Laws 68B2 "
    "and 68D2). Play then goes on, as it does if all four consent. Otherwise a director rules (Law 70).",
)
SCORE = Rule(
    "bridge/score",
    "the contract, declarer's tricks and the vulnerability give the duplicate score. What one side scores, "
    "the other loses.",
    section="Law 77",
)

RULES = (DEAL, AUCTION, INSUFFICIENT_BID, DOUBLE, LEAD, DUMMY, SWAP, HAND, TRICK, REVOKE, CLAIM, SCORE)

DEALERS = ("north", "east", "south", "west")
# In this order, the lower bit of the index is for North and South, and the upper for East and West.
VULNERABILITIES = ("none", "ns", "ew", "all")

OPTIONS = (
    Option("dealer", DEALERS, "Who calls first. The players sit north, east, south and west.", setting=True),
    Option("vulnerable", VULNERABILITIES, "Which side has more at stake.", setting=True),
)
