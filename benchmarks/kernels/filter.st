(* A 16-tap REAL filter over a ring of samples, and a PI controller with limits. *)
PROGRAM Kernel
VAR
    Result, Level, Deviation, Total : REAL;
    Gain : REAL := 0.8;
    Reset : REAL := 12.5;
    Ring : ARRAY[0..15] OF REAL;
    Taps : ARRAY[0..15] OF REAL;
    Head, I : INT;
END_VAR
Head := (Head + 1) MOD 16;
Taps[Head] := 0.04 + 0.003 * INT_TO_REAL(Head);
Ring[Head] := Result + INT_TO_REAL(Head);
Level := 0.0;
FOR I := 0 TO 15 DO
    Level := Level + Taps[I] * Ring[(Head + I) MOD 16];
END_FOR;
Deviation := 50.0 - Level;
Total := Total + Deviation / Reset;
Result := Gain * Deviation + Total;
IF Result > 100.0 THEN Result := 100.0; ELSIF Result < 0.0 THEN Result := 0.0; END_IF;
END_PROGRAM

CONFIGURATION Cell
RESOURCE Chip ON PLC
TASK Cyclic(INTERVAL := T#10ms, PRIORITY := 0);
PROGRAM Main WITH Cyclic : Kernel;
END_RESOURCE
END_CONFIGURATION
