"""From a prepared query to the tree that the evaluator runs."""
