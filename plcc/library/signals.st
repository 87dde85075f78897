// Blocks for analogue signals. CYCLE is the time between calls.

// While RUN, XOUT grows by XIN a second. R1 sets it to X0.
FUNCTION_BLOCK INTEGRAL
VAR_INPUT RUN, R1 : BOOL; XIN, X0 : REAL; CYCLE : TIME; END_VAR
VAR_OUTPUT Q : BOOL; XOUT : REAL; END_VAR
Q := NOT R1;
IF R1 THEN
    XOUT := X0;
ELSIF RUN THEN
    XOUT := XOUT + XIN * TIME_IN_SECONDS(CYCLE);
END_IF;
END_FUNCTION_BLOCK

// XOUT follows X0 until RUN, and then goes in a straight line to X1, taking TR.
FUNCTION_BLOCK RAMP
VAR_INPUT RUN : BOOL; X0, X1 : REAL; TR, CYCLE : TIME; END_VAR
VAR_OUTPUT BUSY : BOOL; XOUT : REAL; END_VAR
VAR From : REAL; Elapsed : TIME; END_VAR
BUSY := RUN AND Elapsed < TR;
IF BUSY THEN
    XOUT := From + (X1 - From) * TIME_IN_SECONDS(Elapsed) / TIME_IN_SECONDS(TR);
    Elapsed := Elapsed + CYCLE;
ELSIF RUN THEN
    XOUT := X1;
ELSE
    XOUT := X0;
    From := X0;
    Elapsed := T#0s;
END_IF;
END_FUNCTION_BLOCK

// While RUN, XOUT is how fast XIN changes, a second, smoothed over four calls.
FUNCTION_BLOCK DERIVATIVE
VAR_INPUT RUN : BOOL; XIN : REAL; CYCLE : TIME; END_VAR
VAR_OUTPUT XOUT : REAL; END_VAR
VAR Last, Second, Third : REAL; END_VAR
IF RUN THEN
    XOUT := (3.0 * (XIN - Third) + Last - Second) / (10.0 * TIME_IN_SECONDS(CYCLE));
    Third := Second;
    Second := Last;
ELSE
    XOUT := 0.0;
    Third := XIN;
    Second := XIN;
END_IF;
Last := XIN;
END_FUNCTION_BLOCK

// The standard's controller. Its error is PV - SP, so a heater needs a negative KP. TR and TD are
// in seconds, and a TR of 0 turns the integral off. Without AUTO, XOUT is KP * X0.
FUNCTION_BLOCK PID
VAR_INPUT AUTO : BOOL; PV, SP, X0, KP, TR, TD : REAL; CYCLE : TIME; END_VAR
VAR_OUTPUT XOUT : REAL; END_VAR
VAR Error, Reset : REAL; Sum : INTEGRAL; Slope : DERIVATIVE; END_VAR
Error := PV - SP;
Sum(RUN := AUTO, R1 := NOT AUTO, XIN := Error, X0 := TR * (X0 - Error), CYCLE := CYCLE);
Slope(RUN := AUTO, XIN := Error, CYCLE := CYCLE);
IF TR <> 0.0 THEN
    Reset := Sum.XOUT / TR;
ELSE
    Reset := SEL(AUTO, X0 - Error, 0.0);
END_IF;
XOUT := KP * (Error + Reset + Slope.XOUT * TD);
END_FUNCTION_BLOCK

// Q rises when XIN1 is more than EPS above XIN2, and falls when it is more than EPS below.
FUNCTION_BLOCK HYSTERESIS
VAR_INPUT XIN1, XIN2, EPS : REAL; END_VAR
VAR_OUTPUT Q : BOOL; END_VAR
Q := SEL(Q, XIN1 > XIN2 + EPS, NOT (XIN1 < XIN2 - EPS));
END_FUNCTION_BLOCK

FUNCTION TIME_IN_SECONDS : REAL
VAR_INPUT IN : TIME; END_VAR
TIME_IN_SECONDS := TO_REAL(AS_LINT(IN)) / 1.0E6;
END_FUNCTION
