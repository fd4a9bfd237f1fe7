"""The `event-nugget` command line."""
