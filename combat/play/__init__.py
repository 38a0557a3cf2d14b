"""What people do at the table, and who may do it. `command.py` says how; the other modules hold the commands."""

from .command import Command, Done, allows, authorise, may_give, run

__all__ = ["Command", "Done", "allows", "authorise", "may_give", "run"]
