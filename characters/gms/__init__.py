"""A campaign with several GMs: who they are, and how they come and go."""
