"""What the judge knows of positions as text and as bits: the cases for a codec, and the sizes to hold it to."""
