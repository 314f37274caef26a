from anki.collection import (
    Collection,
    ImportAnkiPackageOptions,
    ImportAnkiPackageRequest,
)

from ..lookup import database, sql_ids
from ..registry import Json, reads, writes
from .history import UNSYNCED

# Where Anki keeps each option of the last import, to offer it again in File > Import.
SAVED_OPTIONS = {
    "merge_notetypes": "mergeNotetypes",
    "with_scheduling": "withScheduling",
    "with_deck_configs": "withDeckConfigs",
    "update_notes": "updateNotes",
    "update_notetypes": "updateNotetypes",
}


@reads("packageOverlap")
def package_overlap(col: Collection, guids: list[str]) -> Json:
    ids = {row[0]: row[1] for row in database(col).all("select guid, id from notes")}
    return {"notes": [ids.get(guid) for guid in guids]}


@reads("hasReviews")
def has_reviews(col: Collection, cards: list[int], until: int) -> bool:
    return bool(
        database(col).scalar(f"select 1 from revlog where cid in {sql_ids(cards)} and id <= ?", until)
    )


@writes("removeStrayReviews")
def remove_stray_reviews(col: Collection, cards: list[int], until: int) -> int:
    stray = f"from revlog where cid in {sql_ids(cards)} and id <= ? and cid not in (select id from cards)"
    database(col).execute(f"delete {stray} and usn = ?", until, UNSYNCED)
    return int(database(col).scalar(f"select count() {stray}", until))


@writes("importPackage")
def import_package(col: Collection, path: str) -> bool:
    chosen = col._backend.get_import_anki_package_presets()
    options = ImportAnkiPackageOptions(merge_notetypes=True, with_scheduling=True, with_deck_configs=True)
    col.import_anki_package(ImportAnkiPackageRequest(package_path=path, options=options))
    for option, key in SAVED_OPTIONS.items():
        if getattr(chosen, option) != getattr(options, option):
            col.set_config(key, getattr(chosen, option))
    # An import can change note types behind the back of Anki's cache.
    col.models._clear_cache()
    return True
