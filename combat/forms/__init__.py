"""Each form turns a request into a command, and draws itself. `combat.play` decides the rest."""
