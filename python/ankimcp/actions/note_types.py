"""Note types. An edit that leaves templates alone skips Anki's checks, which older templates may fail."""

from __future__ import annotations

import json
import time

from anki.collection import Collection
from anki.consts import MODEL_CLOZE
from anki.models import FieldDict, NotetypeDict, NotetypeId

from ..errors import ActionError
from ..lookup import editable_note_type, require_note_type
from ..registry import Json, reads, writes


@reads("modelNames")
def model_names(col: Collection) -> list[str]:
    return [entry.name for entry in col.models.all_names_and_ids()]


@reads("modelNamesAndIds")
def model_names_and_ids(col: Collection) -> dict[str, int]:
    return {entry.name: entry.id for entry in col.models.all_names_and_ids()}


@reads("findModelsByName")
def find_models_by_name(col: Collection, modelNames: list[str]) -> list[NotetypeDict]:
    return [require_note_type(col, name) for name in modelNames]


@reads("findModelsById")
def find_models_by_id(col: Collection, modelIds: list[NotetypeId]) -> list[NotetypeDict]:
    note_types = []
    for note_type_id in modelIds:
        note_type = col.models.get(note_type_id)
        if note_type is None:
            raise ActionError(f"model was not found: {note_type_id}")
        note_types.append(note_type)
    return note_types


@reads("modelFieldNames")
def model_field_names(col: Collection, modelName: str) -> list[str]:
    return col.models.field_names(require_note_type(col, modelName))


@reads("modelStyling")
def model_styling(col: Collection, modelName: str) -> Json:
    return {"css": require_note_type(col, modelName)["css"]}


@writes("createModel")
def create_model(
    col: Collection,
    modelName: str,
    inOrderFields: list[str],
    cardTemplates: list[Json],
    css: str | None = None,
    isCloze: bool = False,
) -> NotetypeDict | None:
    if not inOrderFields:
        raise ActionError("Must provide at least one field for inOrderFields")
    if not cardTemplates:
        raise ActionError("Must provide at least one card for cardTemplates")
    if modelName in model_names(col):
        raise ActionError("Model name already exists")

    note_type = col.models.new(modelName)
    if isCloze:
        note_type["type"] = MODEL_CLOZE
    if css is not None:
        note_type["css"] = css
    for name in inOrderFields:
        col.models.add_field(note_type, col.models.new_field(name))
    for number, card in enumerate(cardTemplates, start=1):
        template = col.models.new_template(card.get("Name", f"Card {number}"))
        template.update(qfmt=card["Front"], afmt=card["Back"])
        col.models.add_template(note_type, template)
    return col.models.get(NotetypeId(col.models.add_dict(note_type).id))


@reads("removableModels")
def removable_models(col: Collection, modelIds: list[NotetypeId]) -> list[NotetypeId]:
    return [note_type_id for note_type_id in modelIds if col.models.have(note_type_id)]


@writes("removeModel")
def remove_model(col: Collection, modelId: NotetypeId) -> bool:
    """Anki would delete its notes with it."""
    if col.find_notes(f"mid:{int(modelId)}"):
        return False
    col.models.remove(modelId)
    return True


@reads("exportModel")
def export_model(col: Collection, modelId: NotetypeId) -> str:
    return json.dumps(find_models_by_id(col, [modelId])[0])


@writes("restoreModel")
def restore_model(col: Collection, definition: str) -> None:
    """Under its old id, which only this older call of Anki's keeps."""
    col.models.update({**json.loads(definition), "usn": -1, "mod": int(time.time())})


@writes("updateModelStyling")
def update_model_styling(col: Collection, model: Json) -> None:
    note_type = editable_note_type(col, model["name"])
    note_type["css"] = model["css"]
    col.models.update_dict(note_type, skip_checks=True)


@writes("updateModelTemplates")
def update_model_templates(col: Collection, model: Json) -> None:
    note_type = editable_note_type(col, model["name"])
    for template in note_type["tmpls"]:
        sides = model["templates"].get(template["name"], {})
        template["qfmt"] = sides.get("Front") or template["qfmt"]
        template["afmt"] = sides.get("Back") or template["afmt"]
    col.models.update_dict(note_type)


@writes("restoreTemplates")
def restore_templates(col: Collection, name: str, templates: Json) -> None:
    note_type = editable_note_type(col, name)
    for template in note_type["tmpls"]:
        if sides := templates.get(template["name"]):
            template.update(qfmt=sides["Front"], afmt=sides["Back"])
    col.models.update_dict(note_type)


@writes("modelFieldAdd")
def model_field_add(col: Collection, modelName: str, fieldName: str, index: int | None = None) -> None:
    note_type = editable_note_type(col, modelName)
    if fieldName not in col.models.field_names(note_type):
        col.models.add_field(note_type, col.models.new_field(fieldName))
    if index is not None:
        col.models.reposition_field(note_type, _field(note_type, fieldName), index)
    col.models.update_dict(note_type, skip_checks=True)


@writes("modelFieldRename")
def model_field_rename(col: Collection, modelName: str, oldFieldName: str, newFieldName: str) -> None:
    note_type = editable_note_type(col, modelName)
    col.models.rename_field(note_type, _field(note_type, oldFieldName), newFieldName)
    col.models.update_dict(note_type, skip_checks=True)


@writes("modelFieldRemove")
def model_field_remove(col: Collection, modelName: str, fieldName: str) -> None:
    note_type = editable_note_type(col, modelName)
    col.models.remove_field(note_type, _field(note_type, fieldName))
    col.models.update_dict(note_type)


@writes("modelFieldReposition")
def model_field_reposition(col: Collection, modelName: str, fieldName: str, index: int) -> None:
    note_type = editable_note_type(col, modelName)
    col.models.reposition_field(note_type, _field(note_type, fieldName), index)
    col.models.update_dict(note_type, skip_checks=True)


@reads("fieldSettings")
def field_settings(col: Collection, modelId: NotetypeId, fieldName: str) -> Json:
    note_type = find_models_by_id(col, [modelId])[0]
    field = _field(note_type, fieldName)
    options = {key: value for key, value in field.items() if key not in ("name", "ord")}
    return {
        "options": {**options, "id": field.get("id") and str(field["id"])},
        "isSortField": note_type["sortf"] == field["ord"],
        "inBrowser": [{key: each[key] for key in ("name", "bqfmt", "bafmt")} for each in note_type["tmpls"]],
    }


@writes("restoreFieldSettings")
def restore_field_settings(col: Collection, modelId: NotetypeId, fieldName: str, settings: Json) -> None:
    note_type = editable_note_type(col, find_models_by_id(col, [modelId])[0]["name"])
    field = _field(note_type, fieldName)
    field.update(settings["options"])
    field["id"] = field.get("id") and int(field["id"])
    if settings["isSortField"]:
        note_type["sortf"] = field["ord"]
    in_browser = {template["name"]: template for template in settings["inBrowser"]}
    for template in note_type["tmpls"]:
        template.update(in_browser.get(template["name"], {}))
    col.models.update_dict(note_type, skip_checks=True)


def _field(note_type: NotetypeDict, name: str) -> FieldDict:
    fields: list[FieldDict] = note_type["flds"]
    for field in fields:
        if field["name"] == name:
            return field
    raise ActionError(f"field was not found in {note_type['name']}: {name}")
