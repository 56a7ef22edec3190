"""The turns of a game at one terminal."""

import shutil
import textwrap
from collections.abc import Iterator, Sequence

from eventcore import IllegalMove, Match, Rule, UnreadableMove, UsageError
from eventcore.bots import Bot, play_out
from eventcore.pages.matches import in_prose, introduction, numbered_entry, position
from eventcore_tools.console import screen
from eventcore_tools.console.terminal import say, show
from eventcore_tools.playing.saving import SaveFile

_HELP = (
    "Type one of the moves that are listed, or:",
    "  an empty line   to see the position again",
    "  log             to read the game so far",
    "  rules           to read the rules",
    "  undo            to take back the last move that a person made, and the bots' moves since",
    "  resign          to leave the game for good",
    "  quit            to stop; so do Ctrl-C and Ctrl-D. Every move is saved.",
)
_UNDO = ("undo", "back", "take back", "take-back", "takeback")
_QUIT = ("quit", "q", "exit")
# How many entries a person is told of at most, on taking the keyboard.
_CATCH_UP = 12


class Table:
    """People, who share a keyboard, and bots. The screen holds one person's view, or a spectator's."""

    def __init__(self, match: Match, bots: Sequence[Bot | None], file: SaveFile) -> None:
        """`bots` has None for each person."""
        self.match = match
        self._file = file
        self._bots = dict(zip(match.players, bots, strict=True))
        self._people = [name for name, bot in self._bots.items() if bot is None]
        self._viewer = self._people[0] if len(self._people) == 1 else None
        # The last entry that each viewer has been told.
        self._told: dict[str | None, int] = dict.fromkeys((None, *self._people), -1)
        # The header holds the seed, so the bots are as secret as the deal, and the same after a resume.
        self._bot_seed = match.at(0).dumps().decode()

    def play(self) -> None:
        """Plays to the end. Raises EOFError if a person stops; however it ends, every move is saved."""
        try:
            self._catch_up()
            while (mover := self.match.turn) is not None:
                bot = self._bots[mover]
                self.match = self._ask(mover) if bot is None else self._let_play(mover, bot)
                self._file.save(self.match)
                self._catch_up()
        except KeyboardInterrupt:
            self._file.save(self.match)
            raise
        finally:
            self._put_secrets_away()
        say()
        show([position(self._view())])

    def _let_play(self, mover: str, bot: Bot) -> Match:
        try:
            return play_out(self.match, [bot] * len(self._bots), seed=self._bot_seed, max_moves=1)
        except (IllegalMove, UnreadableMove) as error:
            raise UsageError(
                f"{mover}'s bot gave a bad move. {error} The game so far is in {self._file.path}."
            ) from None

    def _ask(self, mover: str) -> Match:
        if taken_back := self._hand_over(mover):
            return taken_back
        self._show()
        while True:
            typed = screen.ask(f"{mover}> ")
            try:
                return self.match.play(mover, typed)
            except IllegalMove as error:
                say((error.refusal.message, "bad"))
                say("  ", error.refusal.rule.cite())
                _say_moves(self._view())
            except UnreadableMove as error:
                if changed := self._answer(mover, typed.lower(), error):
                    return changed

    def _resign(self, mover: str) -> Match | None:
        """The game without the mover, unless they think better of it or the rules have no way."""
        try:
            resigned = self.match.resign(mover)
        except IllegalMove as error:
            say((error.refusal.message, "bad"))
            return None
        return resigned if _agreed("Leave the game for good?") else None

    def _take_back(self) -> Match | None:
        """The game rewound to before a person's last move, if there is one and the others agree."""
        match = self.match
        entries = match.entries(in_force=True)
        own = [each for each in entries if each.seat is not None and match.names[each.seat] in self._people]
        if not own:
            say("There is no move to take back.")
            return None
        n, name, is_alone = own[-1].n, match.names[own[-1].seat or 0], len(self._people) == 1
        if not is_alone and not _agreed(f"Does everybody agree to take back {name}'s move {n}?"):
            return None
        return match.with_ruling("rewind", n - 1, by=name if is_alone else "The table", reason="A take-back")

    def _answer(self, mover: str, word: str, error: UnreadableMove) -> Match | None:
        """Deals with a line that is no move, so a game's own notation comes before our words.

        It gives the match if that has changed.
        """
        if word in _QUIT:
            raise EOFError
        if word in _UNDO:
            return self._take_back()
        if word in ("resign", "resigns"):
            return self._resign(mover)
        if not word:
            self._show()
        elif word in ("help", "?"):
            for line in _HELP:
                say(line)
        elif word == "log":
            self._tell(0)
        elif word == "rules":
            _say_rules(self.match)
        else:
            say((str(error), "bad"))
            _say_moves(self._view())
        return None

    def _hand_over(self, mover: str) -> Match | None:
        """Gives the screen to the mover; or else gives the match, if the last move is taken back first."""
        if mover == self._viewer:
            return None
        if not self._must_hide():
            self._viewer, self._told[mover] = mover, self.match.version
            return None
        self._put_secrets_away()
        say()
        # An Enter too many from the last player must not open the next one's hand.
        screen.drop_typed_ahead()
        offer = "To take a move back, type undo. " * bool(self.match.version)
        while word := screen.ask(f"Pass the keyboard to {mover}, who then presses Enter. {offer}").lower():
            if word in _QUIT:
                raise EOFError
            if word in _UNDO and (taken_back := self._take_back()):
                return taken_back
        screen.wipe()
        self._viewer = mover
        show(introduction(self._view()))
        say()
        self._catch_up()
        return None

    def _put_secrets_away(self) -> None:
        """Leaves a shared screen with the last round as a spectator saw it."""
        if self._viewer is not None and self._must_hide():
            screen.wipe()
            # The mover has not had time to read what the move drew, and is told again on the next turn.
            self._told[self._viewer] = max(self._last_move_of(self._viewer) - 1, -1)
            self._viewer = None
            self._tell(self.match.version + 1 - len(self._bots))

    def _must_hide(self) -> bool:
        """Whether people share a terminal, and one of them has seen more than a spectator."""
        if len(self._people) < 2 or not screen.has_keyboard():
            return False
        public = self.match.view(None).dumps(after=-1)
        return any(self.match.view(name).dumps(after=-1) != public for name in self._people)

    def _last_move_of(self, name: str) -> int:
        seat = self.match.players.index(name)
        return next((n for n in range(self.match.version, 0, -1) if self.match.entry(n).seat == seat), 0)

    def _view(self) -> Match:
        return self.match.view(self._viewer)

    def _show(self) -> None:
        say()
        show([position(self._view())])
        if self.match.game.why_turn:
            say(self.match.prompt())
        _say_moves(self._view())

    def _catch_up(self) -> None:
        self._tell(max(self._told[self._viewer], self.match.version - _CATCH_UP) + 1)

    def _tell(self, first: int) -> None:
        view = self._view()
        for n in range(max(first, 0), view.version + 1):
            show([numbered_entry(view, n)])
        self._told[self._viewer] = view.version


def _agreed(question: str) -> bool:
    return screen.ask(f"{question} (y/n) ").lower() in ("y", "yes")


def _say_moves(view: Match) -> None:
    """Lists the viewer's legal moves, breaking lines between moves only."""
    label = "Moves: "
    room, rows = shutil.get_terminal_size().columns - len(label), [""]
    for text in map(view.format_move, view.legal_moves(view.viewer)):
        longer = f"{rows[-1]}  |  {text}" if rows[-1] else text
        rows[-1:] = [rows[-1], text] if rows[-1] and len(longer) > room else [longer]
    for number, row in enumerate(rows):
        say(" " * len(label) if number else (label, "dim"), row)


# The rules for somebody who is playing: paragraphs under the rulebook's headings, without ids


_UNPRINTED = "Where the rulebook is silent"
_WIDEST = 88


def _say_rules(match: Match) -> None:
    width = max(30, min(shutil.get_terminal_size().columns - 1, _WIDEST))
    for heading, paragraphs in _sections(match):
        say()
        say((heading, "bold"))
        for paragraph in paragraphs:
            hanging = "    " if len(paragraphs) > 1 else "  "
            for line in textwrap.wrap(paragraph, width, initial_indent="  ", subsequent_indent=hanging):
                say(line)
    say()


def _sections(match: Match) -> Iterator[tuple[str, list[str]]]:
    game = match.game
    # A game lists its rules as they are tested. A reader wants the set-up first, and our own rules last.
    of_the_set_up = {getattr(event, "rule", None) for event in match.entry(0).events}
    sections: dict[str, list[Rule]] = {}
    for rule in sorted(game.rules, key=lambda rule: (not rule.section, rule not in of_the_set_up)):
        sections.setdefault(rule.section or _UNPRINTED, []).append(rule)
    for heading, rules in sections.items():
        yield heading, [" ".join(map(in_prose, rules))]
    if game.options:
        chosen = match.options
        yield (
            "The options of this game",
            [f"{each.name} is {chosen[each.name]}. {each.text}" for each in game.options],
        )
