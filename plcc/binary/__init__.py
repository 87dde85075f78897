"""The 32-bit words and the .plcb file that holds them."""
