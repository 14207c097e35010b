from rulesdsl.cli.main import main

main()
