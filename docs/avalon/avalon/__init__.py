from avalon import events as e
from avalon import logs, rules
from eventcore.game import Game, Option

GAME = Game(
    id="avalon",
    title="The Resistance: Avalon",
    players=range(5, 11),
    rules=(e.ROLES, e.PHASE, e.TEAM, e.VOTE, e.QUEST, e.LOYALTY, e.MURDER, e.END),
    options=tuple(
        Option(role, ("yes", "no") if role == "merlin" else ("no", "yes"), f"Is {role.title()} in play?")
        for role in rules.OPTIONAL
    ),
    moves=(e.Propose, e.Vote, e.Quest, e.Assassinate),
    initial=rules.initial,
    deal=rules.deal,
    to_move=lambda table: table.waiting_for,
    legal_moves=rules.legal_moves,
    check=rules.check,
    discloses=rules.discloses,
    decide=rules.decide,
    evolve=rules.evolve,
    winners=rules.winners,
    formats=(logs.FORMAT,),
    phrases={
        e.Dealt: "is dealt {role:card}",
        e.EvilTold: "evil sees {seats:name}",
        e.MerlinTold: "Merlin sees {seats:name}",
        e.PercivalTold: "Percival sees {seats:name}",
        e.Proposed: "proposes {team:name}",
        e.Voted: "votes {choice}",
        e.Counted: "the team is backed by {in_favour:name}",
        e.Quested: "plays {choice}",
        e.Returned: "the quest has {fails:fail(s)}",
        e.Unmasked: "steps forward as {role}",
        e.Shown: "shows {role}",
        e.Won: "{side} wins",
    },
)
