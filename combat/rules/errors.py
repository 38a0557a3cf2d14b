"""The two ways the core says no. Both messages are written for the person at the table."""


class RulesError(ValueError):
    """Input that cannot be read, or that is past a limit."""


class Refused(RulesError):
    """Input that was understood, and that the rules forbid."""


class CannotPay(Refused):
    """A cost that is more than what is left."""

    def __init__(self, message: str, brief: str) -> None:
        super().__init__(message)
        self.brief = brief
        """The cause in a few words, for a button."""
