// Timers. An idle or expired timer only tests its phase, which keeps scans short.
// The bytes are declared before the times, which saves a third of a timer's memory.

VAR_GLOBAL
    PLC_TIME : TIME;  // when this scan was due; the task dispatch advances it
END_VAR

// In this order, a TON whose phase equals its IN is at rest.
TYPE TIMER_PHASE : USINT (TIMER_IDLE, TIMER_EXPIRED, TIMER_TIMING); END_TYPE

// Q follows IN, but rises PT late.
FUNCTION_BLOCK TON
VAR_INPUT IN : BOOL; END_VAR VAR_OUTPUT Q : BOOL; END_VAR VAR Phase : TIMER_PHASE; END_VAR
VAR_INPUT PT : TIME; END_VAR VAR_OUTPUT ET : TIME; END_VAR VAR Start : TIME; END_VAR
IF TO_USINT(Phase) = TO_USINT(IN) THEN RETURN; END_IF;
IF NOT IN THEN
    RARELY();
    Phase := TIMER_IDLE;
    Q := FALSE;
    ET := T#0s;
    RETURN;
ELSIF Phase = TIMER_IDLE THEN
    RARELY();
    Phase := TIMER_TIMING;
    Start := PLC_TIME;
    IF DIALECT_TIMERS_SKIP_FIRST_CALL THEN RETURN; END_IF;
END_IF;
Q := TIMER_EXPIRES(Start, PT, ET, Phase);
END_FUNCTION_BLOCK

// Q follows IN, but falls PT late.
FUNCTION_BLOCK TOF
VAR_INPUT IN : BOOL; END_VAR VAR_OUTPUT Q : BOOL; END_VAR VAR Phase : TIMER_PHASE; END_VAR
VAR_INPUT PT : TIME; END_VAR VAR_OUTPUT ET : TIME; END_VAR VAR Start : TIME; END_VAR
IF IN THEN
    Phase := TIMER_IDLE;
    Q := TRUE;
    ET := T#0s;
ELSIF Q THEN
    IF Phase = TIMER_IDLE THEN
        RARELY();
        Phase := TIMER_TIMING;
        Start := PLC_TIME;
        IF DIALECT_TIMERS_SKIP_FIRST_CALL THEN RETURN; END_IF;
    END_IF;
    Q := NOT TIMER_EXPIRES(Start, PT, ET, Phase);
END_IF;
END_FUNCTION_BLOCK

// A rising IN gives one pulse of length PT, whatever IN does meanwhile.
FUNCTION_BLOCK TP
VAR_INPUT IN : BOOL; END_VAR VAR_OUTPUT Q : BOOL; END_VAR VAR Phase : TIMER_PHASE; END_VAR
VAR_INPUT PT : TIME; END_VAR VAR_OUTPUT ET : TIME; END_VAR VAR Start : TIME; END_VAR
IF Phase = TIMER_IDLE THEN
    IF NOT IN THEN RETURN; END_IF;
    RARELY();
    Phase := TIMER_TIMING;
    Start := PLC_TIME;
    Q := TRUE;
    IF DIALECT_TIMERS_SKIP_FIRST_CALL THEN RETURN; END_IF;
END_IF;
IF Q THEN
    Q := NOT TIMER_EXPIRES(Start, PT, ET, Phase);
END_IF;
IF NOT Q AND_THEN NOT IN THEN
    RARELY();
    Phase := TIMER_IDLE;
    ET := T#0s;
END_IF;
END_FUNCTION_BLOCK

// Brings a running timer's ET up to date. It stops at exactly PT.
FUNCTION TIMER_EXPIRES : BOOL
VAR_INPUT Start, PT : TIME; END_VAR
VAR_IN_OUT ET : TIME; Phase : TIMER_PHASE; END_VAR
ET := PLC_TIME - Start;
IF ET >= PT THEN
    RARELY();
    ET := PT;
    Phase := TIMER_EXPIRED;
    TIMER_EXPIRES := TRUE;
END_IF;
END_FUNCTION
