"""The actions that work Anki's windows."""

from __future__ import annotations

from typing import Any

import aqt
from anki.cards import CardId
from anki.collection import BrowserColumns, Collection, OpChangesAfterUndo
from anki.notes import NoteId
from aqt import gui_hooks, mw
from aqt.qt import Qt

from ..actions.notes import describe_fields
from ..errors import ActionError
from ..lookup import require_deck_id, require_note, require_note_type
from ..registry import Json, manages
from .desktop import Desktop

EASES = [1, 2, 3, 4]


@manages("guiBrowse")
def gui_browse(desktop: Desktop, query: str, reorderCards: Json | None = None) -> list[CardId]:
    # First, since the Browser would answer a bad search with a warning box.
    cards = desktop.operate(lambda col: list(col.find_cards(query)))

    def show() -> None:
        browser = aqt.dialogs.open("Browser", mw)
        browser.search_for(query)
        if reorderCards:
            _sort(browser, reorderCards["columnId"], reorderCards["order"] == "descending")

    desktop.on_screen(show)
    return cards


def _sort(browser: Any, key: str, descending: bool) -> None:
    in_notes = browser.table.is_notes_mode()
    shown = mw.col.load_browser_note_columns() if in_notes else mw.col.load_browser_card_columns()
    sortable = [
        column.key
        for column in mw.col.all_browser_columns()
        if column.key in shown
        and (column.sorting_notes if in_notes else column.sorting_cards) != BrowserColumns.SORTING_NONE
    ]
    if key not in sortable:
        raise ActionError(f"the Browser can sort by {', '.join(sortable)}, but not by {key}")
    order = Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder
    # As two clicks on its heading: the first may only choose the column, in that column's usual order.
    for _ in range(2):
        browser.form.tableView.horizontalHeader().sortIndicatorChanged.emit(shown.index(key), order)


@manages("guiEditNote")
def gui_edit_note(desktop: Desktop, note: NoteId) -> None:
    card = desktop.operate(lambda col: require_note(col, note).card_ids()[0])
    gui_browse(desktop, f"nid:{note}")
    gui_select_card(desktop, card)


@manages("guiSelectCard")
def gui_select_card(desktop: Desktop, card: CardId) -> bool:
    def select() -> bool:
        if browser := _open_window("Browser"):
            browser.table.select_single_card(card)
        return browser is not None

    return desktop.on_screen(select)


@manages("guiSelectedNotes")
def gui_selected_notes(desktop: Desktop) -> list[NoteId]:
    def selected() -> list[NoteId]:
        browser = _open_window("Browser")
        return list(browser.selected_notes()) if browser else []

    return desktop.on_screen(selected, intrudes=False)


@manages("guiAddCards")
def gui_add_cards(desktop: Desktop, note: Json) -> None:
    def show() -> None:
        draft = mw.col.new_note(require_note_type(mw.col, note["modelName"]))
        deck_id = require_deck_id(mw.col, note["deckName"])
        for name, value in note["fields"].items():
            draft[name] = value
        draft.tags = note.get("tags") or []
        window = aqt.dialogs.open("AddCards", mw)
        is_our_draft = window.editor.note.fields == getattr(window, "ankimcp_draft", None)
        if not is_our_draft and not window.editor.fieldsAreBlank(getattr(window, "_last_added_note", None)):
            raise ActionError("the Add window holds a note that the user has not added or discarded yet")
        window.set_note(draft, deck_id)
        window.ankimcp_draft = list(draft.fields)

    desktop.on_screen(show)


@manages("guiDeckOverview")
def gui_deck_overview(desktop: Desktop, name: str) -> bool:
    desktop.operate(lambda col: col.decks.set_current(require_deck_id(col, name)), intrudes=True)
    desktop.on_screen(lambda: _move_to("overview"))
    return True


@manages("guiDeckBrowser")
def gui_deck_browser(desktop: Desktop) -> None:
    desktop.on_screen(lambda: _move_to("deckBrowser"))


def _move_to(state: Any) -> None:
    mw.update_undo_actions()
    mw.moveToState(state)


@manages("guiCurrentCard")
def gui_current_card(desktop: Desktop) -> Json | None:
    def describe() -> Json | None:
        if not _is_reviewing():
            return None
        card = mw.reviewer.card
        return {
            "cardId": card.id,
            "question": card.question(),
            "answer": card.answer(),
            "deckName": mw.col.decks.name(card.did),
            "modelName": card.note_type()["name"],
            "fields": describe_fields(card.note().items()),
            "fieldOrder": card.ord,
            "buttons": EASES,
            "nextReviews": list(mw.col.sched.describe_next_states(mw.reviewer.get_scheduling_states())),
        }

    return desktop.on_screen(describe, intrudes=False)


@manages("guiShowQuestion")
def gui_show_question(desktop: Desktop) -> bool:
    return desktop.on_screen(lambda: _turn_card("_showQuestion"))


@manages("guiShowAnswer")
def gui_show_answer(desktop: Desktop) -> bool:
    return desktop.on_screen(lambda: _turn_card("_showAnswer"))


def _turn_card(method: str) -> bool:
    if not _is_reviewing():
        return False
    getattr(mw.reviewer, method)()
    return True


def _is_reviewing() -> bool:
    if mw.state == "review":
        # A reviewer in the background keeps an outdated card until it has the focus again.
        mw.reviewer.refresh_if_needed()
    return mw.state == "review" and mw.reviewer.card is not None


@manages("undoStep")
def undo_step(desktop: Desktop) -> Json:
    def undo(col: Collection) -> OpChangesAfterUndo | None:
        return col.undo() if col.undo_status().undo else None

    desktop.save_typing()
    undone = desktop.operate(undo, intrudes=True)
    if not undone:
        return {"undone": False}
    desktop.afterwards(lambda: gui_hooks.state_did_undo(undone), undone.changes)
    return {"undone": True, "message": f'Anki took back its step "{undone.operation}".'}


def _open_window(name: str) -> Any:
    return aqt.dialogs._dialogs[name][1]
