from pagebase.cli import main

main()
