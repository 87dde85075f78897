(* Searches an array of structures, and interpolates between two of its points. *)
TYPE Point : STRUCT X : DINT; Y : DINT; END_STRUCT; END_TYPE

PROGRAM Kernel
VAR Result, Raw : DINT; Curve : ARRAY[1..20] OF Point; I : INT; Filled : BOOL; END_VAR
IF NOT Filled THEN
    FOR I := 1 TO 20 DO
        Curve[I].X := INT_TO_DINT(I - 1) * 220;
        Curve[I].Y := INT_TO_DINT(I * I);
    END_FOR;
    Filled := TRUE;
END_IF;
Raw := (Raw + 397) MOD 4096;
I := 2;
WHILE Curve[I].X < Raw DO
    I := I + 1;
END_WHILE;
Result := Result + Curve[I - 1].Y
    + (Curve[I].Y - Curve[I - 1].Y) * (Raw - Curve[I - 1].X) / (Curve[I].X - Curve[I - 1].X);
END_PROGRAM

CONFIGURATION Cell
RESOURCE Chip ON PLC
TASK Cyclic(INTERVAL := T#10ms, PRIORITY := 0);
PROGRAM Main WITH Cyclic : Kernel;
END_RESOURCE
END_CONFIGURATION
