"""Running one set-up under several loads."""
