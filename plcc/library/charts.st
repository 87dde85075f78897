// What steps and action qualifiers do. The compiler calls these for each chart, in every scan.

TYPE
    SFC_STEP : STRUCT
        X : BOOL;  // active
        _X : BOOL;  // active after the next advance
        Entered, Left : BOOL;  // at the last advance
        Entering, Leaving : BOOL;  // a transition has fired since
        Fresh : BOOL;  // an initial step that has not yet had a scan
        T : TIME;  // how long it has been active, or was when it was left
        Since : TIME;
    END_STRUCT;

    SFC_QUALIFIER : USINT (
        SFC_N, SFC_S, SFC_R, SFC_P, SFC_P0, SFC_P1, SFC_L, SFC_D, SFC_SD, SFC_DS, SFC_SL
    );

    SFC_ACTION : STRUCT
        Q : BOOL;  // active
        Ending : BOOL;  // it was active until this scan
        Was, Stored : BOOL;
        Set, Reset, Expired : BOOL;  // in this scan
        Delayed, Limited : BOOL;  // whether SetAt and ResetAt are to come
        SetAt, ResetAt : TIME;
    END_STRUCT;
END_TYPE

FUNCTION SFC_TIME
VAR_IN_OUT Step : SFC_STEP; END_VAR
IF Step.X AND NOT Step.Fresh THEN Step.T := PLC_TIME - Step.Since; END_IF;
END_FUNCTION

FUNCTION SFC_LEAVE
VAR_IN_OUT Step : SFC_STEP; END_VAR
Step.Leaving := TRUE;
Step._X := Step.Entering;
END_FUNCTION

FUNCTION SFC_ENTER
VAR_IN_OUT Step : SFC_STEP; END_VAR
Step.Entering := TRUE;
Step._X := TRUE;
END_FUNCTION

FUNCTION SFC_RESTART
VAR_IN_OUT Step : SFC_STEP; END_VAR
VAR_INPUT Initial : BOOL; END_VAR
Step.X := Initial;
Step._X := Initial;
Step.Fresh := Initial;
Step.Entering := FALSE;
Step.T := T#0s;
END_FUNCTION

FUNCTION SFC_ADVANCE
VAR_IN_OUT Step : SFC_STEP; END_VAR
Step.Entered := Step._X AND (NOT Step.X OR (Step.Fresh AND NOT DIALECT_CHARTS_LAST_WORD_WINS));
Step.Left := Step.X AND NOT Step._X;
Step.X := Step._X;
IF Step.Entering OR Step.Fresh THEN
    Step.Since := PLC_TIME;
    Step.T := T#0s;
END_IF;
Step.Entering := FALSE;
Step.Leaving := FALSE;
Step.Fresh := FALSE;
END_FUNCTION

FUNCTION SFC_FORGET
VAR_IN_OUT Action : SFC_ACTION; END_VAR
Action.Q := FALSE;
Action.Stored := FALSE;
Action.Delayed := FALSE;
Action.Limited := FALSE;
END_FUNCTION

// Now is the value of the action's variable, or FALSE for an action that has code.
FUNCTION SFC_BEGIN
VAR_IN_OUT Action : SFC_ACTION; END_VAR
VAR_INPUT Now : BOOL; END_VAR
Action.Was := Action.Q;
Action.Q := Now AND DIALECT_CHARTS_LAST_WORD_WINS;
Action.Reset := FALSE;
Action.Set := Action.Delayed AND_THEN PLC_TIME >= Action.SetAt;
Action.Expired := Action.Limited AND_THEN PLC_TIME >= Action.ResetAt;
END_FUNCTION

FUNCTION SFC_ASSOCIATE
VAR_IN_OUT Action : SFC_ACTION; Step : SFC_STEP; END_VAR
VAR_INPUT Qualifier : SFC_QUALIFIER; Duration : TIME; END_VAR
VAR On, Off : BOOL; END_VAR
CASE Qualifier OF
    SFC_N: On := Step.X; Off := Step.Left;
    SFC_L: On := Step.X AND Step.T < Duration; Off := Step.X OR Step.Left;
    SFC_D: On := Step.X AND Step.T >= Duration; Off := Step.Left;
    SFC_P, SFC_P1: On := Step.Entered; Off := TRUE;
    SFC_P0: On := Step.Left; Off := TRUE;
    SFC_S: Action.Set S= Step.X;
    SFC_R: Action.Reset S= Step.X;
    SFC_SL:
        IF Step.Entered THEN
            Action.Set := TRUE;
            Action.Limited := TRUE;
            Action.ResetAt := PLC_TIME + Duration;
        END_IF;
    SFC_SD, SFC_DS:
        IF Step.Entered THEN
            Action.Delayed := TRUE;
            Action.SetAt := PLC_TIME + Duration;
        END_IF;
        Action.Delayed R= Step.Left AND Qualifier = SFC_DS;
END_CASE;
Action.Q R= Off AND DIALECT_CHARTS_LAST_WORD_WINS;
Action.Q S= On;
END_FUNCTION

FUNCTION SFC_END
VAR_IN_OUT Action : SFC_ACTION; END_VAR
VAR_INPUT IsVariable : BOOL; END_VAR
VAR Cleared : BOOL; END_VAR
Cleared := Action.Reset OR Action.Expired;
Action.Stored := (Action.Stored OR Action.Set) AND NOT Cleared;
Action.Delayed R= Action.Set;
Action.Limited R= Cleared;
IF NOT DIALECT_CHARTS_LAST_WORD_WINS THEN
    Action.Q := (Action.Q OR Action.Stored) AND NOT Action.Reset;
    Action.Delayed R= Action.Reset;
ELSIF IsVariable THEN
    Action.Q := (Action.Q OR Action.Set) AND NOT Cleared;
ELSE
    Action.Q := Action.Q OR Action.Stored;
END_IF;
Action.Ending := Action.Was AND NOT Action.Q;
END_FUNCTION
