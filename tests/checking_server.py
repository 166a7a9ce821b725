"""The `firth` command, with a server that checks each answer against its declared type.

The first argument is a file, in which it notes the answers that do not fit.
"""

import json
import os
import sys
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from firth.cli.main import main
from firth.encoders import sense_encoders
from firth.explorer import app
from firth.explorer.questions.asking import ask
from firth.explorer.schema import answer_types


@cache
def checker(question):
    return TypeAdapter(answer_types()[question])


def require_fitting(question, answer):
    checker(question).validate_json(
        json.dumps(answer, allow_nan=False), strict=True, extra="forbid"
    )


if __name__ == "__main__":
    misfits = Path(sys.argv.pop(1))

    def ask_and_check(service, question, arguments):
        answer = ask(service, question, arguments)
        try:
            require_fitting(question, answer)
        except ValueError as error:
            with misfits.open("a", encoding="utf-8") as file:
                print(f"The answer to {question} does not fit: {error!s:.1500}", file=file)
        return answer

    if os.environ.get("MADE_UP_SENSES"):
        sys.path.append(str(Path(__file__).parent))
        from made_up_senses import MadeUpEncoder

        encoder = MadeUpEncoder()
        encoder.download.is_present = False
        sense_encoders.encoder_for = {"en": encoder}.get
    app.ask = ask_and_check
    main()
