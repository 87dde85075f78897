(* Integer scaling, a greatest common divisor and a square root, all by variable divisors. *)
PROGRAM Kernel
VAR Result, Raw, A, B, Rest, Root : DINT; Span : DINT := 4095; Range : DINT := 1600; I : INT; END_VAR
Raw := (Raw * 13 + 7) MOD Span;
A := Raw * Range / Span + 1;
B := Range;
WHILE B <> 0 DO
    Rest := A MOD B;
    A := B;
    B := Rest;
END_WHILE;
Root := Range;
FOR I := 1 TO 10 DO
    Root := (Root + (Raw * 100 + 1) / Root + 1) / 2;
END_FOR;
Result := Result + A + Root;
END_PROGRAM

CONFIGURATION Cell
RESOURCE Chip ON PLC
TASK Cyclic(INTERVAL := T#10ms, PRIORITY := 0);
PROGRAM Main WITH Cyclic : Kernel;
END_RESOURCE
END_CONFIGURATION
