"""Generates the microcode and the tables of the core: `python3 -m gen DIRECTORY`."""
