"""The answers of a back end that knows only the cells of a sheet, and only the selection of a field."""

from daimon.model.elements import Element
from daimon.model.errors import Unsupported


class PlainReading:
    def used_size(self, element: Element) -> tuple[int, int] | None:
        return None

    def hidden_rows(self, element: Element, rows: range) -> set[int]:
        return set()

    def selection(self, element: Element) -> str:
        raise Unsupported("Here only a field tells its selection. Give the field's ref or label.")

    def show_page(self, document: Element, number: int) -> None:
        raise Unsupported("Its pages can't be turned directly. Use main_key.")

    def scroll_text(self, document: Element, position: int | None) -> tuple[int, int]:
        raise Unsupported("It can't be scrolled directly. Use main_navigate.")

    def select_words(self, element: Element, words: str, earlier: int) -> None:
        raise Unsupported(
            "Words can't be selected directly here. Click before them, then use shift and arrows."
        )
