(* Insertion sort of 32 pseudo-random readings, for their median. *)
PROGRAM Kernel
VAR Result, Seed, Key : DINT; Readings : ARRAY[1..32] OF DINT; I, J : INT; END_VAR
FOR I := 1 TO 32 DO
    Seed := (Seed * 75 + 74) MOD 65537;
    Readings[I] := Seed;
END_FOR;
FOR I := 2 TO 32 DO
    Key := Readings[I];
    J := I - 1;
    WHILE J >= 1 DO
        IF Readings[J] <= Key THEN EXIT; END_IF;
        Readings[J + 1] := Readings[J];
        J := J - 1;
    END_WHILE;
    Readings[J + 1] := Key;
END_FOR;
Result := Result + Readings[16];
END_PROGRAM

CONFIGURATION Cell
RESOURCE Chip ON PLC
TASK Cyclic(INTERVAL := T#10ms, PRIORITY := 0);
PROGRAM Main WITH Cyclic : Kernel;
END_RESOURCE
END_CONFIGURATION
