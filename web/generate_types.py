"""Writes the page's types, and its lists of a study's settings, from the server's.

With --check, it only fails if they differ.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from firth.explorer.questions.forms import grid_fields
from firth.explorer.questions.studies import study_settings
from firth.explorer.schema import json_schema

WEB = Path(__file__).parent
LISTS = {"studySettings.json": study_settings, "gridFields.json": grid_fields}
OPTIONS = [
    "--output=src/api/generated.ts",
    "--bannerComment=/** Generated from src/firth/explorer by web/generate_types.py. */",
    "--no-additionalProperties",
]

if __name__ == "__main__":
    program = WEB / "node_modules/json-schema-to-typescript/dist/src/cli.js"
    command = [shutil.which("node") or "node", str(program), *OPTIONS, *sys.argv[1:]]
    done = subprocess.run(command, input=json.dumps(json_schema()), text=True, cwd=WEB)
    is_current = not done.returncode
    for name, listing in LISTS.items():
        path = WEB / "src/api" / name
        text = json.dumps(listing(), indent=2, ensure_ascii=False) + "\n"
        if "--check" not in sys.argv:
            path.write_text(text, encoding="utf-8", newline="\n")
        is_current &= path.read_text(encoding="utf-8") == text
    if not is_current:
        sys.exit("To bring the page's types up to date, run: make generated")
