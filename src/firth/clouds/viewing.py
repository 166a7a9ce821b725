"""Showing a study or a cloud in a notebook."""

from base64 import b64encode
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any

import polars as pl

from firth.clouds.workbench import Workbench
from firth.errors import MissingExtraError

if TYPE_CHECKING:
    from firth.server.widget import ExplorerWidget


class Viewable:
    workbench: Workbench

    @cached_property
    def widget(self) -> "ExplorerWidget":
        """The explorer as a Jupyter widget. Its trait `selection` holds the selected ids."""
        from firth.server.widget import ExplorerWidget

        return ExplorerWidget(self.workbench, self._shown_model())

    @property
    def selection(self) -> pl.DataFrame:
        """The tokens that are selected in the notebook, as rows of the cloud shown there."""
        return self.widget.selected_tokens()

    def _picture(self) -> Any:
        """What a notebook shows where it has no widgets."""
        raise NotImplementedError

    def _shown_model(self) -> str | None:
        return None

    def _repr_mimebundle_(self, **options: Any) -> Any:
        try:
            data, metadata = self.widget._repr_mimebundle_(**options)
            return {**data, "text/plain": repr(self)}, metadata
        except MissingExtraError as error:
            image = b64encode(self._picture()._repr_png_()).decode()
            shown = f'<img src="data:image/png;base64,{image}"><p>{escape(str(error))}</p>'
            return {"text/plain": f"{self!r}\n{error}", "text/html": shown}
