"""Showing a run: as tables, in the player, in explorers and in files."""
