(* The Modbus CRC of a frame whose length is a variable. *)
PROGRAM Kernel
VAR Result : WORD; Frame : ARRAY[0..63] OF BYTE; Length : INT := 24; I, Place : INT; END_VAR
Frame[3] := WORD_TO_BYTE(Result);
Result := 16#FFFF;
FOR I := 0 TO Length - 1 DO
    Result := Result XOR BYTE_TO_WORD(Frame[I]);
    FOR Place := 1 TO 8 DO
        IF (Result AND 16#0001) <> 0 THEN
            Result := SHR(Result, 1) XOR 16#A001;
        ELSE
            Result := SHR(Result, 1);
        END_IF;
    END_FOR;
END_FOR;
END_PROGRAM

CONFIGURATION Cell
RESOURCE Chip ON PLC
TASK Cyclic(INTERVAL := T#10ms, PRIORITY := 0);
PROGRAM Main WITH Cyclic : Kernel;
END_RESOURCE
END_CONFIGURATION
