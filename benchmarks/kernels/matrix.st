(* The product of two 6 by 6 matrices. *)
PROGRAM Kernel
VAR Result, Sum : DINT; A, B, C : ARRAY[0..5, 0..5] OF DINT; I, J, K, Turn : INT; END_VAR
Turn := (Turn + 1) MOD 1000;
A[Turn MOD 6, Turn MOD 5] := INT_TO_DINT(Turn);
B[Turn MOD 5, Turn MOD 6] := INT_TO_DINT(100 - Turn);
FOR I := 0 TO 5 DO
    FOR J := 0 TO 5 DO
        Sum := 0;
        FOR K := 0 TO 5 DO
            Sum := Sum + A[I, K] * B[K, J];
        END_FOR;
        C[I, J] := Sum;
    END_FOR;
END_FOR;
Result := Result + C[2, 3];
END_PROGRAM

CONFIGURATION Cell
RESOURCE Chip ON PLC
TASK Cyclic(INTERVAL := T#10ms, PRIORITY := 0);
PROGRAM Main WITH Cyclic : Kernel;
END_RESOURCE
END_CONFIGURATION
