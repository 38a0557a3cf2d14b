"""Text that is nearly what a field wants, for property tests."""

from hypothesis import strategies as st

SIGNS = [*" ,;:=+-()[]#\\/\"'<", "\uff03", "\uff3d", "\\u0000", "\r\n"]
ODD = ["İ", "ß", "Σ", "\U0001f409", "\0", "\ud800", "\x1c", "\x7f", "\xa0", "\u200b", "\u2028"]
WORDS = ["Fire", "fire", "damage", "monk", "5", "1d6", "a" * 58, "a" * 59]


def awkward_text(surrogates=True):
    """A browser cannot send a surrogate, but a JSON file can hold one."""
    odd = [each for each in ODD if surrogates or each != "\ud800"]
    piece = st.sampled_from(SIGNS) | st.sampled_from(odd) | st.sampled_from(WORDS)
    start = st.sampled_from(["", "", "Arrows", "1d6 ", "1d8+3["])
    end = st.sampled_from(["", "", " 2", ":2", "]"])
    return st.tuples(start, st.lists(piece, max_size=4).map("".join), end).map("".join)
