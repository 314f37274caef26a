"""Answers AnkiConnect's actions from a collection file, using Anki's own engine."""
