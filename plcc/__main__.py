from plcc.cli import main

main()
