"""Readers and writers: one module a format, all through `records.Document`."""
