"""What the chess codecs share. The judge reads positions with code of its own."""
