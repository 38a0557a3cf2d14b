"""Pages for those who are not yet at a table: joining one, and creating the first GM."""
