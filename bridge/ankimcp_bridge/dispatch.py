from .collection_file import CollectionFile
from .errors import ActionError
from .registry import ACTIONS, Json


def answer(file: CollectionFile, request: Json) -> Json:
    """Run one request and wrap its outcome in AnkiConnect's envelope."""
    try:
        result = _run(file, request.get("action", ""), request.get("params") or {})
    except Exception as error:
        return {"result": None, "error": str(error) or type(error).__name__}
    return {"result": result, "error": None}


def _run(file: CollectionFile, name: str, params: Json) -> object:
    action = ACTIONS.get(name)
    if action is None:
        raise ActionError("unsupported action")
    if action.access == "manages":
        return action.run(file, **params)
    return action.run(file.open(), **params)
