"""A specmill adapter for Beancount 3 and beanquery.

    pip install -r requirements.txt
    specmill conformance --manifest manifest.json --adapter 'python3 adapter.py'

It reads one JSON request a line, and prints one JSON answer a line.
"""

import json
import sys
from collections import defaultdict
from decimal import Decimal
from typing import Any

import beanquery
from beancount import loader
from beancount.core import data

Json = dict[str, Any]

SYNTAX_ERRORS = {"LexerError", "ParserError", "ParserSyntaxError"}


def status(errors: list[Any]) -> str:
    return "error" if errors else "success"


def balances(entries: data.Directives) -> dict[str, dict[str, str]]:
    """Amounts are strings, which keep every digit."""
    totals: dict[str, dict[str, Decimal]] = defaultdict(lambda: defaultdict(Decimal))
    for entry in entries:
        for posting in entry.postings if isinstance(entry, data.Transaction) else []:
            if posting.units is not None and posting.units.number is not None:
                totals[posting.account][posting.units.currency] += posting.units.number
    return {
        account: {currency: str(number) for currency, number in amounts.items()}
        for account, amounts in totals.items()
    }


def run_query(query: str, entries: data.Directives, options: Json) -> Json:
    connection = beanquery.connect(
        "beancount:", entries=entries, errors=[], options=options
    )
    try:
        cursor = connection.execute(query)
        rows = cursor.fetchall()
    except beanquery.Error as error:
        # Any other exception is a crash: it ends this process, and never counts as a refusal.
        return {"query": "error", "errors": [str(error)]}
    columns = [column.name for column in cursor.description]
    return {"query": "success", "row_count": len(rows), "columns": columns}


def observe(request: Json) -> Json:
    if "input" not in request:
        return {"skip": "Beancount does not convert between formats"}
    asks = request["asks"]
    entries, errors, options = loader.load_file(request["path"])
    types = [type(error).__name__ for error in errors]
    # The suite means any error at all by `parse`, unless a case also asks about a later stage.
    has_stages = "validate" in asks or "query" in asks
    syntax_errors = [name for name in types if name in SYNTAX_ERRORS or not has_stages]
    answer = {
        "parse": status(syntax_errors),
        "validate": status(errors),
        "errors": [error.message for error in errors],
        "error_types": types,
        "directives": len(entries),
        "accounts": [
            entry.account for entry in entries if isinstance(entry, data.Open)
        ],
    }
    if "balance" in asks:
        answer["balance"] = balances(entries)
    if "query" in request["input"]:
        answer |= run_query(request["input"]["query"], entries, options)
    return answer


def main() -> None:
    # The cache would be written beside the suite's files.
    loader.initialize(use_cache=False)
    # What a plugin prints must not pass for an answer.
    answers, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin.buffer:
        print(json.dumps(observe(json.loads(line))), file=answers, flush=True)


if __name__ == "__main__":
    main()
