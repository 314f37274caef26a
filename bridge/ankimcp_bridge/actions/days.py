from anki.collection import Collection

from ..registry import reads


@reads("rolloverHour")
def rollover_hour(col: Collection) -> int:
    return col.get_preferences().scheduling.rollover
