from textad.cli import main

main()
