"""The actions that need only a Collection. Importing a module declares its actions."""

# Anki's other modules fail with a circular import unless this one comes first.
import anki.collection  # noqa: F401

from . import (  # noqa: F401
    adding,
    bulk,
    burying,
    cards,
    deck_settings,
    decks,
    fsrs,
    history,
    media,
    meta,
    note_types,
    notes,
    packages,
    planning,
    review_log,
    scheduling,
    statistics,
    study,
    tags,
    templates,
)
