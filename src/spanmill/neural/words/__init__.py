"""Words in, one vector a word out: representations, context encoders, and `WordEncoder`, which joins them."""
