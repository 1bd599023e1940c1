"""Arrays in, arrays out: no database, file or terminal."""
