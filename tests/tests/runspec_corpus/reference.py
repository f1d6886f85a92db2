"""Answers the JSON list of questions on stdin with Python's own `re` and with runspec."""

import contextlib
import io
import json
import math
import os
import re
import sys
import warnings
from typing import Any

from runspec.testing import ParseHarness


def matches(pattern: str, texts: list[str]) -> list[bool] | None:
    try:
        compiled = re.compile(pattern)
    except (re.error, OverflowError):
        return None
    return [compiled.fullmatch(text) is not None for text in texts]


def plain(value: Any) -> Any:
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return value


def parse(
    harness: ParseHarness, argv: list[str], env: dict[str, str]
) -> dict[str, Any]:
    os.environ.update(env)
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            parsed = harness.parse(argv)
    except SystemExit as stop:
        return {"exit": stop.code}
    finally:
        for name in env:
            del os.environ[name]
    values = {arg.name: plain(arg.value) for arg in parsed._args.values()}
    return {"exit": 0, "command": parsed.runspec_command_path, "values": values}


def answer(question: dict[str, Any]) -> Any:
    if "pattern" in question:
        return matches(question["pattern"], question["texts"])
    with ParseHarness(script_name="app", toml=question["spec"]) as harness:
        return [parse(harness, argv, env) for argv, env in question["lines"]]


warnings.simplefilter("ignore")
json.dump([answer(question) for question in json.load(sys.stdin)], sys.stdout)
