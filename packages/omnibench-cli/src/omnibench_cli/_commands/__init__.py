"""One module for each command. Each imports only click until it runs, so that `--help` is quick."""
