from anki.collection import Collection

from ..lookup import database

SMALL_COLLECTION_NOTES = 1000


def refresh_statistics(col: Collection) -> None:
    """Have SQLite look at the collection again once that has doubled, as desktop Anki does now and then.

    Without that, the duplicate check of each new note reads every note of its type.
    """
    db = database(col)
    notes = db.scalar("select count() from notes")
    if notes > SMALL_COLLECTION_NOTES and notes > 2 * _notes_last_seen(col):
        db.execute("analyze")


def _notes_last_seen(col: Collection) -> int:
    db = database(col)
    if not db.scalar("select 1 from sqlite_master where name = 'sqlite_stat1'"):
        return 0
    # The text starts with the number of rows.
    return db.scalar("select max(cast(stat as integer)) from sqlite_stat1 where tbl = 'notes'") or 0
