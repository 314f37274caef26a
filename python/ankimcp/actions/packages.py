from anki.collection import (
    Collection,
    DeckIdLimit,
    ExportAnkiPackageOptions,
    ImportAnkiPackageOptions,
    ImportAnkiPackageRequest,
)

from ..registry import reads, writes


@reads("exportPackage")
def export_package(col: Collection, deck: str, path: str, includeSched: bool = False) -> bool:
    deck_id = col.decks.id_for_name(deck)
    if deck_id is None:
        return False
    options = ExportAnkiPackageOptions(
        with_scheduling=includeSched, with_deck_configs=includeSched, with_media=True, legacy=True
    )
    col.export_anki_package(out_path=path, options=options, limit=DeckIdLimit(deck_id))
    return True


@writes("importPackage")
def import_package(col: Collection, path: str) -> bool:
    options = ImportAnkiPackageOptions(merge_notetypes=True, with_scheduling=True, with_deck_configs=True)
    col.import_anki_package(ImportAnkiPackageRequest(package_path=path, options=options))
    # An import can change note types behind the back of Anki's cache.
    col.models._clear_cache()
    return True
