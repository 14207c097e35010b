"""One module for each subcommand. `cli.main` lists them."""
