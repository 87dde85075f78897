(* Four steps of a damped spring, in LREAL. *)
PROGRAM Kernel
VAR Result, Speed, Force : LREAL; Mass : LREAL := 1.7; Target : LREAL := 12.3; I : INT; END_VAR
FOR I := 1 TO 4 DO
    Force := 40.1 * (Target - Result) - 0.9 * Speed;
    Speed := Speed + Force / Mass * 0.0025;
    Result := Result + Speed * 0.0025;
END_FOR;
IF Result > Target THEN Target := Target - 0.01; END_IF;
END_PROGRAM

CONFIGURATION Cell
RESOURCE Chip ON PLC
TASK Cyclic(INTERVAL := T#10ms, PRIORITY := 0);
PROGRAM Main WITH Cyclic : Kernel;
END_RESOURCE
END_CONFIGURATION
