"""Looking for what a person describes or marks, and estimating how much of it is left."""
