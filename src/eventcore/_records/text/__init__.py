"""How a record is punctuated, as far as that can be told without its game or its players."""
