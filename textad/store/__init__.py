"""What textad keeps: data sets, their reviews and their runs; and the worker that makes runs."""
