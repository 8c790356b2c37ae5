"""Learns a query from examples of the values that it should give."""

from pagebase.learn.fields.examples import Mark
from pagebase.learn.fields.learner import learn
from pagebase.learn.fields.rule import Rule, Suggestion

__all__ = ["Mark", "Rule", "Suggestion", "learn"]
