"""What people do at the table, and who may do it. `command.py` says how; the other modules hold the commands."""

from .command import Command, Done, allows, already_done, authorise, may_give, played, run

__all__ = ["Command", "Done", "allows", "already_done", "authorise", "may_give", "played", "run"]
