"""Reading in two passes: the key words of every long text, and then the text itself if they look unusual."""
