from anki.collection import (
    Collection,
    ImportAnkiPackageOptions,
    ImportAnkiPackageRequest,
)

from ..registry import writes


@writes("importPackage")
def import_package(col: Collection, path: str) -> bool:
    options = ImportAnkiPackageOptions(merge_notetypes=True, with_scheduling=True, with_deck_configs=True)
    col.import_anki_package(ImportAnkiPackageRequest(package_path=path, options=options))
    # An import can change note types behind the back of Anki's cache.
    col.models._clear_cache()
    return True
