// What steps and action qualifiers do. The compiler calls these actions for each chart.
// It inlines the short ones, so those pass over a step that is at rest without a call.

FUNCTION_BLOCK SFC_STEP
VAR_OUTPUT
    X : BOOL;  // active
    T : TIME;  // how long it has been active, or was when it was left
END_VAR
VAR
    _X : BOOL;  // active after the next advance
    Entered, Left : BOOL;  // at the last advance
    Entering, Leaving : BOOL;  // a transition has fired since
    Fresh : BOOL;  // an initial step that has not yet had a scan
    Since : TIME;
END_VAR

ACTION Tick:
    IF X THEN Age(); END_IF;
END_ACTION

ACTION Age:
    IF NOT Fresh THEN T := PLC_TIME - Since; END_IF;
END_ACTION

ACTION Leave:
    Leaving := TRUE;
    _X := Entering;
END_ACTION

ACTION Enter:
    Entering := TRUE;
    _X := TRUE;
END_ACTION

ACTION Advance:
    IF X OR _X OR Left THEN Shift(); END_IF;
END_ACTION

ACTION Shift:
    Entered := _X AND (NOT X OR (Fresh AND NOT DIALECT_CHARTS_LAST_WORD_WINS));
    Left := X AND NOT _X;
    X := _X;
    IF Entering OR Fresh THEN
        Since := PLC_TIME;
        T := T#0s;
    END_IF;
    Entering := FALSE;
    Leaving := FALSE;
    Fresh := FALSE;
END_ACTION

ACTION Clear:
    X := FALSE;
    _X := FALSE;
    Entered := FALSE;
    Entering := FALSE;
    Leaving := FALSE;
    T := T#0s;
END_ACTION

// As an initial step is at power-up.
ACTION Start:
    Clear();
    X := TRUE;
    _X := TRUE;
    Fresh := TRUE;
END_ACTION
END_FUNCTION_BLOCK

// The control of one action. Each scan has Begin, then a qualifier for each association, then End.
// Recall and Store surround the qualifiers only if one of them is S, R, SL, SD or DS.
FUNCTION_BLOCK SFC_ACTION
VAR_INPUT
    IsVariable, Value : BOOL;  // whether it is a BOOL variable rather than code, and then its value
    Active, Entered, Left : BOOL;  // the associated step
    Elapsed, Duration : TIME;
END_VAR
VAR_OUTPUT
    Q : BOOL;  // active
    Ending : BOOL;  // it was active until this scan
END_VAR
VAR
    Was, Stored : BOOL;
    Set, Reset, Expired : BOOL;  // in this scan
    Delayed, Limited : BOOL;  // whether SetAt and ResetAt are to come
    SetAt, ResetAt : TIME;
END_VAR

ACTION Begin:
    IF DIALECT_CHARTS_ACT_ONCE_MORE THEN Was := Q; END_IF;
    Q := Value AND DIALECT_CHARTS_LAST_WORD_WINS;
END_ACTION

ACTION Recall:
    Reset := FALSE;
    Set := Delayed AND_THEN PLC_TIME >= SetAt;
    Expired := Limited AND_THEN PLC_TIME >= ResetAt;
END_ACTION

ACTION N:
    Q := Active OR (Q AND NOT (Left AND DIALECT_CHARTS_LAST_WORD_WINS));
END_ACTION

ACTION L:
    Q R= (Active OR Left) AND DIALECT_CHARTS_LAST_WORD_WINS;
    Q S= Active AND Elapsed < Duration;
END_ACTION

ACTION D:
    Active := Active AND Elapsed >= Duration;
    N();
END_ACTION

ACTION P: Q := Entered OR (Q AND NOT DIALECT_CHARTS_LAST_WORD_WINS); END_ACTION
ACTION P1: P(); END_ACTION
ACTION P0: Q := Left OR (Q AND NOT DIALECT_CHARTS_LAST_WORD_WINS); END_ACTION
ACTION S: Set := Set OR Active; END_ACTION
ACTION R: Reset := Reset OR Active; END_ACTION

ACTION SL:
    IF Entered THEN
        Set S= DIALECT_CHARTS_LAST_WORD_WINS;
        Limited := TRUE;
        ResetAt := PLC_TIME + Duration;
    END_IF;
END_ACTION

ACTION SD:
    IF Entered AND (DIALECT_CHARTS_LAST_WORD_WINS OR NOT Delayed) THEN
        Delayed := TRUE;
        SetAt := PLC_TIME + Duration;
    END_IF;
END_ACTION

ACTION DS:
    SD();
    Delayed R= Left;
END_ACTION

ACTION Store:
    IF Set OR Reset OR Expired THEN Latch(); END_IF;
    IF NOT DIALECT_CHARTS_LAST_WORD_WINS THEN
        Q := (Q OR Stored OR Limited) AND NOT Reset;
    ELSIF IsVariable THEN
        Q := (Q OR Set) AND NOT (Reset OR Expired);
    ELSE
        Q := Q OR Stored;
    END_IF;
END_ACTION

ACTION End:
    IF DIALECT_CHARTS_ACT_ONCE_MORE THEN Ending := Was AND NOT Q; END_IF;
END_ACTION

ACTION Latch:
    Stored := (Stored OR Set) AND NOT (Reset OR (Expired AND DIALECT_CHARTS_LAST_WORD_WINS));
    Delayed R= Set OR (Reset AND NOT DIALECT_CHARTS_LAST_WORD_WINS);
    Limited R= Reset OR (Expired AND PLC_TIME >= ResetAt);
END_ACTION

ACTION Clear:
    Q := FALSE;
    Stored := FALSE;
    Delayed := FALSE;
    Limited := FALSE;
END_ACTION
END_FUNCTION_BLOCK
