"""One file for each format. `catalogue` lists them."""
