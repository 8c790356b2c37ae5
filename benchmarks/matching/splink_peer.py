"""Splink with no labels, set up by one recipe for every set.

python splink_peer.py FOLDER COLUMN...      prints the pairs and the seconds, as JSON
"""

import json
import sys
import time
from importlib import import_module
from typing import Any

_LEVELS = [0.9, 0.7, 0.5, 0.3]
_WORDS = "list_distinct(regexp_extract_all(lower({}), '[a-z0-9]+'))"


def main() -> None:
    duckdb, splink = import_module("duckdb"), import_module("splink")
    folder, *columns = sys.argv[1:]
    started = time.perf_counter(), time.process_time()
    connection = duckdb.connect()
    _load(connection, folder, columns)
    api = splink.DuckDBAPI(connection)
    first, rare = columns[0], {"blocking_rule": "l.rare = r.rare", "arrays_to_explode": ["rare"]}
    settings = splink.SettingsCreator(
        link_type="link_only",
        unique_id_column_name="id",
        comparisons=list(map(_comparison, columns)),
        blocking_rules_to_generate_predictions=[rare, splink.block_on(first)],
        # As if each row of the smaller table had one match, at most.
        probability_two_random_records_match=connection.sql(
            "SELECT 1 / greatest((SELECT count(*) FROM a), (SELECT count(*) FROM b))"
        ).fetchall()[0][0],
    )
    linker = splink.Linker(
        [api.register(name, dataset_display_name=name) for name in "ab"], settings
    )
    linker.training.estimate_u_using_random_sampling(max_pairs=1e6, seed=1)
    linker.training.estimate_parameters_using_expectation_maximisation("l.rarest = r.rarest")
    found = linker.inference.predict(threshold_match_probability=0.5).as_duckdbpyrelation()
    pairs = found.select("id_l, id_r").fetchall()
    seconds = time.perf_counter() - started[0], time.process_time() - started[1]
    print(json.dumps({"pairs": pairs, "seconds": seconds}))


def _load(connection: Any, folder: str, columns: list[str]) -> None:
    """Each column also as its words, and for blocking the three rarest words of the first."""
    words = ", ".join(f"{name}, {_WORDS.format(name)} AS {name}_words" for name in columns)
    connection.execute(
        f"CREATE TABLE rows AS SELECT id, filename = $left AS is_left, {words} FROM"
        " read_csv([$left, $right], all_varchar = true, filename = true, union_by_name = true)",
        {"left": f"{folder}/left.csv", "right": f"{folder}/right.csv"},
    )
    connection.execute(
        f"CREATE TABLE words AS SELECT id, is_left, unnest({columns[0]}_words) AS word FROM rows;"
        "CREATE TABLE ranked AS SELECT id, is_left, list(word ORDER BY uses, word)[:3] AS rare"
        " FROM words JOIN (SELECT word, count(*) AS uses FROM words GROUP BY word"
        " HAVING count(DISTINCT is_left) = 2) USING (word) GROUP BY id, is_left"
    )
    for name, side in ("a", "is_left"), ("b", "NOT is_left"):
        connection.execute(
            f"CREATE TABLE {name} AS SELECT * EXCLUDE (is_left), rare[1] AS rarest"
            f" FROM rows LEFT JOIN ranked USING (id, is_left) WHERE {side}"
        )


def _comparison(name: str) -> dict[str, Any]:
    """By the share of words in common."""
    left, right = f"{name}_words_l", f"{name}_words_r"
    share = f"2 * len(list_intersect({left}, {right})) / (len({left}) + len({right}))"
    levels = [
        {"sql_condition": f"{left} IS NULL OR {right} IS NULL", "is_null_level": True},
        *({"sql_condition": f"{share} >= {level}"} for level in _LEVELS),
        {"sql_condition": "ELSE"},
    ]
    return {"output_column_name": name, "comparison_levels": levels}


if __name__ == "__main__":
    main()
