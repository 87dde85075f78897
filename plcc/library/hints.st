// Says that few scans come this way, so that the back end lays the others out in a straight line.
FUNCTION RARELY : BOOL
END_FUNCTION
