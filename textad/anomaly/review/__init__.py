"""From marks, filters and a threshold to what is listed and exported."""
