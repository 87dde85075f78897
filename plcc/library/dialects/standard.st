// IEC 61131-3. Text sources get this dialect.
VAR_GLOBAL CONSTANT
    DIALECT_TIME_UNIT : LINT := 1000;  // microseconds in 1, when TIME meets a number
    DIALECT_COUNTERS_STOP_AT_PRESET : BOOL := FALSE;  // else at the limits of their type
    DIALECT_TIMERS_SKIP_FIRST_CALL : BOOL := FALSE;  // so that a PT of 0 takes one more call
    DIALECT_TIES_ROUND_AWAY : BOOL := FALSE;  // from zero; else to even
    DIALECT_ROUNDING_WRAPS : BOOL := FALSE;  // else a real that is too big stops at the limit
    DIALECT_CONVERTS_LOOSELY : BOOL := FALSE;  // narrowing needs no conversion function
    DIALECT_LOOPS_KEEP_LAST_VALUE : BOOL := FALSE;  // after FOR; else the counter is one step on
    DIALECT_LOOPS_REREAD_THEIR_END : BOOL := FALSE;  // else FOR works out its end once
    DIALECT_DECLARED_EN_CONTROLS : BOOL := TRUE;  // else a declared EN and ENO are ordinary pins
    DIALECT_SELECTION_IS_LAZY : BOOL := FALSE;  // SEL and MUX, in text; else they work out every input
    DIALECT_STRING_LENGTH : INT := 80;
    DIALECT_SUBRANGES_ARE_CHECKED : BOOL := TRUE;
    DIALECT_SUBRANGES_CLAMP : BOOL := FALSE;  // else a value outside stops the PLC
    DIALECT_ADDRESSES_OVERLAP : BOOL := FALSE;  // %MW1 would be half of %MD0
    DIALECT_CHARTS_ACT_FIRST : BOOL := FALSE;  // else transitions come first in a scan
    DIALECT_CHARTS_ACT_ONCE_MORE : BOOL := FALSE;  // in the scan after an action ends
    DIALECT_CHARTS_TAKE_EVERY_BRANCH : BOOL := FALSE;  // that is TRUE and has no priority
    DIALECT_CHARTS_LAST_WORD_WINS : BOOL := FALSE;  // else an action is the OR of its associations
END_VAR
