"""ToHit under load, against a minimal django-eventstream app: python -m tests.bench.live

Both servers run on loopback with temporary data, and take turns under the same client. Each table has a GM, four
players and a TV with their streams open. One of them attacks: the GM at every fifth table, a player at the others.
An attack counts once its reply and all six cards have arrived. Pages also make the requests that real ones do: for
the attack form or the cards when a stamp changes, and "here" each minute. Processes are measured through /proc, so
this needs Linux.
"""
