"""Whose eyes a command looks through: `--as NAME`, `--public`, or neither."""

from typing import TypeVar

from eventcore import Match, Report, UsageError

Seen = TypeVar("Seen", Match, Report)


def check_viewpoint(player: str | None, public: bool, with_secrets: bool = False) -> None:
    if player is not None and public:
        raise UsageError("Give either --as or --public, not both.")
    if with_secrets and (player is not None or public):
        raise UsageError("Give only one of --as, --public and --with-secrets.")


def seen_by(whole: Seen, player: str | None, public: bool) -> Seen:
    """The match or report as `--as` or `--public` asks for it; unchanged with neither."""
    check_viewpoint(player, public)
    return whole.view(player) if player is not None or public else whole
