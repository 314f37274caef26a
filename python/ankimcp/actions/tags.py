from anki.collection import Collection
from anki.notes import NoteId

from ..lookup import find_note
from ..registry import reads, writes


@reads("getTags")
def get_tags(col: Collection) -> list[str]:
    return col.tags.all()


@writes("addTags")
def add_tags(col: Collection, notes: list[NoteId], tags: str) -> None:
    col.tags.bulk_add(notes, tags)


@writes("removeTags")
def remove_tags(col: Collection, notes: list[NoteId], tags: str) -> None:
    col.tags.bulk_remove(notes, tags)


@writes("replaceTags")
def replace_tags(col: Collection, notes: list[NoteId], tag_to_replace: str, replace_with_tag: str) -> None:
    found = (find_note(col, note_id) for note_id in dict.fromkeys(notes))
    tagged = [note for note in found if note and note.has_tag(tag_to_replace)]
    for note in tagged:
        note.remove_tag(tag_to_replace)
        note.add_tag(replace_with_tag)
    col.update_notes(tagged)


@writes("clearUnusedTags")
def clear_unused_tags(col: Collection) -> None:
    col.tags.clear_unused_tags()
