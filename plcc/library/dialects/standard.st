// IEC 61131-3. Text sources get this dialect.
VAR_GLOBAL CONSTANT
    DIALECT_TIME_UNIT : LINT := 1000;  // microseconds in 1, when TIME meets a number
    DIALECT_COUNTERS_STOP_AT_PRESET : BOOL := FALSE;  // else at the limits of their type
    DIALECT_TIMERS_SKIP_FIRST_CALL : BOOL := FALSE;  // so that a PT of 0 takes one more call
    DIALECT_ROUNDING_WRAPS : BOOL := FALSE;  // else a real that is too big stops at the limit
END_VAR
