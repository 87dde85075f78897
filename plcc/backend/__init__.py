"""From words to machine code and firmware."""
