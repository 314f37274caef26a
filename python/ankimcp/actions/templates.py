from __future__ import annotations

from anki.collection import Collection
from anki.decks import DeckId
from anki.models import NotetypeId

from ..lookup import editable_note_type
from ..registry import Json, writes
from .note_types import find_models_by_id


@writes("modelTemplateAdd")
def model_template_add(col: Collection, modelName: str, template: Json) -> None:
    note_type = editable_note_type(col, modelName)
    added = col.models.new_template(template["Name"])
    added.update(qfmt=template["Front"], afmt=template["Back"])
    col.models.add_template(note_type, added)
    col.models.update_dict(note_type)


@writes("modelTemplateRemove")
def model_template_remove(col: Collection, modelName: str, templateName: str) -> None:
    note_type = editable_note_type(col, modelName)
    note_type["tmpls"] = [template for template in note_type["tmpls"] if template["name"] != templateName]
    col.models.update_dict(note_type)


@writes("setTemplateDeck")
def set_template_deck(col: Collection, modelId: NotetypeId, template: str, deckId: DeckId | None) -> None:
    note_type = editable_note_type(col, find_models_by_id(col, [modelId])[0]["name"])
    for each in note_type["tmpls"]:
        if each["name"] == template:
            each["did"] = deckId
    col.models.update_dict(note_type, skip_checks=True)
