"""pagebase beside BaseX, Saxon and a plain lxml loop. Run `python -m benchmarks --help`."""
