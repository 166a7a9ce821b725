"""All that the server and the page say to each other, as a JSON Schema.

`web/generate_types.py` makes the page's types from it.
"""

from collections import defaultdict
from typing import Any, TypedDict, Union, get_type_hints

from pydantic import ConfigDict, TypeAdapter, with_config
from pydantic.json_schema import GenerateJsonSchema

from firth.explorer.jobs import Reply
from firth.explorer.offline import SavedPage, WidgetStart
from firth.explorer.questions.asking import arguments_type, questions_of
from firth.explorer.questions.building import BuildQuestions
from firth.explorer.questions.forms import GridField
from firth.explorer.questions.imported import ImportedQuestions
from firth.explorer.questions.studies import StudySetting
from firth.explorer.service import Service

_SUBJECTS = (*get_type_hints(Service).values(), ImportedQuestions, BuildQuestions)


class _Untitled(GenerateJsonSchema):
    """A field with a title would become a type of its own."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def answer_types() -> dict[str, Any]:
    """Where several subjects answer a question, the page must be ready for each of them."""
    found = defaultdict(list)
    for subject in _SUBJECTS:
        for name, question in questions_of(subject).items():
            found[name].append(get_type_hints(question)["return"])
    return {name: Union[*types] for name, types in sorted(found.items())}


def json_schema() -> dict[str, Any]:
    questions = (item for subject in _SUBJECTS for item in questions_of(subject).items())
    arguments: dict[str, Any] = {}
    for name, question in sorted(questions, key=lambda item: item[0]):
        arguments.setdefault(name, arguments_type(question))
    record: Any = TypedDict
    parts = {
        "arguments": record("QuestionArguments", arguments),
        "answers": record("Answers", answer_types()),
        "reply": Reply,
        "study_setting": StudySetting,
        "grid_field": GridField,
        "saved_page": SavedPage,
        "widget_start": WidgetStart,
    }
    whole = with_config(ConfigDict(use_attribute_docstrings=True))(record("Protocol", parts))
    return TypeAdapter(whole).json_schema(schema_generator=_Untitled)
