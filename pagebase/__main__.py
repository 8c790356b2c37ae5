from pagebase.cli import run

run()
