TYPE
    Mode : (Off, Slow := 5, Fast);
    Level : INT(0..100) := 50;
    Part : STRUCT Name : STRING[8] := 'none'; Mass : LREAL; Made : DT; END_STRUCT;
END_TYPE

FUNCTION Heavier : Part
VAR_INPUT Old : Part; Extra : REAL := 1.5; END_VAR
VAR_IN_OUT Calls : DINT; END_VAR
VAR_OUTPUT Big : BOOL; END_VAR
Heavier := Old;
Heavier.Mass := LIMIT(0, Old.Mass + Extra, 2 ** 8);
Big := Heavier.Mass > 9;
Calls := Calls + 1;
END_FUNCTION

FUNCTION_BLOCK Cycle
VAR_INPUT Go : BOOL; END_VAR
VAR_OUTPUT Lamp : BOOL; Turns : UINT; END_VAR
INITIAL_STEP Idle: Lamp(R); END_STEP
TRANSITION FROM Idle TO Busy := Go; END_TRANSITION
STEP Busy: Lamp(SD, T#1s); Tally(P); END_STEP
TRANSITION (PRIORITY := 1) FROM Busy TO Idle := Busy.T > T#2s; END_TRANSITION
ACTION Tally: Turns := Turns + 1; END_ACTION
END_FUNCTION_BLOCK

PROGRAM Main
VAR CONSTANT Last : INT := 3; END_VAR
VAR_EXTERNAL Total : DINT; END_VAR
VAR
    Start AT %IX0.0 : BOOL;
    Flags AT %QW1 : WORD;
    Parts : ARRAY[1..Last] OF Part := [2((Mass := 1.0))];
    State : Mode;
    Fill : Level;
    Wait : TON := (PT := T#1s);
    Machine : Cycle;
    N : INT;
    Fine : BOOL;
END_VAR
Wait(IN := Start AND NOT Fine);
Machine(EN := Start, Go := Wait.Q, Lamp => Flags.3);
FOR N := Last TO 1 BY -1 DO
    Parts[N] := Heavier(Old := Parts[N], Calls := Total, Big => Fine);
    IF Fine THEN EXIT; ELSIF N = 2 THEN CONTINUE; END_IF;
    Parts[N].Name := CONCAT('p', INT_TO_STRING(N));
END_FOR;
CASE State OF
    Off: Fill := DIV(IN1 := 100, IN2 := N, ENO => Fine);
    Slow, Mode#Fast: Flags := SHL(Flags, 1) XOR 16#0F;
ELSE
    REPEAT N := MUX(N, 1, 2) + TRUNC(SQRT(2.0)); UNTIL N > 1 END_REPEAT;
END_CASE;
Parts[1].Made := DT#2024-01-01-00:00:00 + Wait.ET * 2;
END_PROGRAM

CONFIGURATION Plant
VAR_GLOBAL Total : DINT; END_VAR
RESOURCE Cpu ON PLC
    TASK Often (INTERVAL := T#10ms, PRIORITY := 0);
    PROGRAM Line WITH Often : Main;
END_RESOURCE
END_CONFIGURATION
