"""Static word vectors as encoders."""
