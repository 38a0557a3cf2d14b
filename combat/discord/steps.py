"""The next request that brings a post's messages closer to what they should say."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2s
from typing import Literal, TypedDict


class Part(TypedDict):
    """One message, as Discord has it."""

    message: str
    """Its id, or "" if it is not there."""
    digest: str
    """Of the text that was last sent, even if that was refused."""
    trouble: Literal["", "outdated", "removed"]
    """Outdated, if an edit was refused. Removed, if somebody deleted it in Discord: it is then not posted again."""


ABSENT = Part(message="", digest="", trouble="")
PLACEHOLDER = "-# Discord has not taken this message yet."


@dataclass(frozen=True)
class Step:
    method: Literal["POST", "PATCH", "DELETE"]
    place: int
    text: str = ""
    """What the message at that place should say."""
    message: str = ""


def digest(value: object) -> str:
    return blake2s(ascii(value).encode(), digest_size=16).hexdigest()


def next_step(texts: Sequence[str], parts: Sequence[Part]) -> Step | None:
    for place, part in enumerate(parts):
        if part["message"] and place >= len(texts):
            return Step("DELETE", place, message=part["message"])
    for place, text in enumerate(texts):
        part = parts[place] if place < len(parts) else ABSENT
        if part["digest"] != digest(text) and part["trouble"] != "removed":
            return Step("PATCH" if part["message"] else "POST", place, text, part["message"])
        if part["trouble"] == "outdated":
            # What it still says may be more than the players should know.
            return Step("DELETE", place, text, part["message"])
    return None


def next_step_by_placeholders(texts: Sequence[str], parts: Sequence[Part]) -> Step | None:
    """For words that Discord keeps failing on. A placeholder keeps their place, and is then edited to say them.

    So later posts need not wait, and if it was only an outage, nothing is lost or out of order.
    """
    sent = {place: part["digest"] for place, part in enumerate(parts)}
    held = [text if sent.get(place) == digest(text) else PLACEHOLDER for place, text in enumerate(texts)]
    return next_step(held, parts) or next_step(texts, parts)


def after(step: Step, result: str, new_message: str, parts: Sequence[Part]) -> list[Part]:
    """The parts, once Discord has done a step, refused it, or found its message missing."""
    part = Part(message="", digest=digest(step.text), trouble="")
    if step.method == "POST":
        part["message"] = new_message
    elif step.method == "PATCH" and result == "missing":
        part["trouble"] = "removed"
    elif step.method == "PATCH":
        part["message"] = step.message
        part["trouble"] = "outdated" if result == "refused" else ""
    return [*parts[: step.place], part, *parts[step.place + 1 :]]
