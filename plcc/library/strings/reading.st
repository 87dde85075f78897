// Values from text. Each reads as far as it can, and text that starts with no value gives 0.

TYPE TEXT_CURSOR : STRUCT
    Text : STRING;
    At : INT;  // counts from 0
    Digits : INT;  // in the last number read
END_STRUCT; END_TYPE

// Starts at the first character that is not a space, or with Prefixed, after any #.
FUNCTION TEXT_OPEN
VAR_IN_OUT Cursor : TEXT_CURSOR; END_VAR
VAR_IN_OUT CONSTANT Text : STRING; END_VAR
VAR_INPUT Prefixed : BOOL; END_VAR
APPEND_STRING(Cursor.Text, Text, SEL(Prefixed, 1, FIND(Text, '#') + 1), 255);
WHILE TEXT_TAKE(Cursor, ' ') DO END_WHILE;
END_FUNCTION

// Moves past Word if it comes next, in either case.
FUNCTION TEXT_TAKE : BOOL
VAR_IN_OUT Cursor : TEXT_CURSOR; END_VAR
VAR_IN_OUT CONSTANT Word : STRING; END_VAR
VAR Next : INT; END_VAR
FOR Next := 0 TO LEN(Word) - 1 DO
    IF TEXT_UPPER(Cursor.Text[Cursor.At + Next]) <> Word[Next] THEN RETURN; END_IF;
END_FOR;
Cursor.At := Cursor.At + LEN(Word);
TEXT_TAKE := TRUE;
END_FUNCTION

FUNCTION TEXT_UPPER : BYTE
VAR_INPUT Letter : BYTE; END_VAR
TEXT_UPPER := SEL(Letter >= 97 AND Letter <= 122, Letter, Letter - 32);
END_FUNCTION

FUNCTION TEXT_SIGN : INT
VAR_IN_OUT Cursor : TEXT_CURSOR; END_VAR
TEXT_SIGN := SEL(TEXT_TAKE(Cursor, '-'), 1, -1);
TEXT_TAKE(Cursor, '+');
END_FUNCTION

// The next digit, or -1. Underscores are passed over.
FUNCTION TEXT_DIGIT : INT
VAR_IN_OUT Cursor : TEXT_CURSOR; END_VAR
VAR_INPUT Base : LINT; END_VAR
VAR Letter : INT; END_VAR
TEXT_TAKE(Cursor, '_');
Letter := TEXT_UPPER(Cursor.Text[Cursor.At]);
TEXT_DIGIT := SEL(Letter >= 65, SEL(Letter <= 57, -1, Letter - 48), Letter - 55);
IF TEXT_DIGIT < 0 OR TEXT_DIGIT >= Base THEN
    TEXT_DIGIT := -1;
ELSE
    Cursor.At := Cursor.At + 1;
END_IF;
END_FUNCTION

FUNCTION TEXT_WHOLE : LINT
VAR_IN_OUT Cursor : TEXT_CURSOR; END_VAR
VAR_INPUT Base : LINT; END_VAR
VAR Digit, Count : INT; END_VAR
FOR Count := 0 TO 254 DO
    Digit := TEXT_DIGIT(Cursor, Base);
    IF Digit < 0 THEN EXIT; END_IF;
    TEXT_WHOLE := TEXT_WHOLE * Base + Digit;
END_FOR;
Cursor.Digits := Count;
END_FUNCTION

// Digits with perhaps a point among them, as a whole number. Cursor.Digits came after the point.
FUNCTION TEXT_DECIMAL : LREAL
VAR_IN_OUT Cursor : TEXT_CURSOR; END_VAR
VAR Digit, Count : INT; Pointed : BOOL; END_VAR
Cursor.Digits := 0;
FOR Count := 0 TO 254 DO
    Pointed := Pointed OR_ELSE TEXT_TAKE(Cursor, '.');
    Digit := TEXT_DIGIT(Cursor, 10);
    IF Digit < 0 THEN EXIT; END_IF;
    TEXT_DECIMAL := TEXT_DECIMAL * 10.0 + Digit;
    Cursor.Digits := Cursor.Digits + TO_INT(Pointed);
END_FOR;
END_FUNCTION

FUNCTION STRING_TO_BOOL : BOOL
VAR_IN_OUT CONSTANT IN : STRING; END_VAR
VAR Cursor : TEXT_CURSOR; END_VAR
TEXT_OPEN(Cursor, IN, TRUE);
STRING_TO_BOOL := TEXT_TAKE(Cursor, 'TRUE') OR_ELSE TEXT_WHOLE(Cursor, 10) = 1;
END_FUNCTION

FUNCTION STRING_TO_ANY_INT : ANY_INT
VAR_IN_OUT CONSTANT IN : STRING; END_VAR
VAR Cursor : TEXT_CURSOR; Sign, Number : LINT; END_VAR
TEXT_OPEN(Cursor, IN, FALSE);
Sign := TEXT_SIGN(Cursor);
Number := TEXT_WHOLE(Cursor, 10);
IF TEXT_TAKE(Cursor, '#') THEN Number := TEXT_WHOLE(Cursor, Number); END_IF;
STRING_TO_ANY_INT := TO_ANY_INT(Sign * Number);
END_FUNCTION

FUNCTION STRING_TO_ANY_REAL : ANY_REAL
VAR_IN_OUT CONSTANT IN : STRING; END_VAR
VAR Cursor : TEXT_CURSOR; Number : LREAL; Exponent : LINT; END_VAR
TEXT_OPEN(Cursor, IN, TRUE);
Number := TEXT_SIGN(Cursor) * TEXT_DECIMAL(Cursor);
Exponent := -Cursor.Digits;
IF TEXT_TAKE(Cursor, 'E') THEN Exponent := Exponent + TEXT_SIGN(Cursor) * TEXT_WHOLE(Cursor, 10); END_IF;
STRING_TO_ANY_REAL := TO_ANY_REAL(TEXT_SCALED(Number, Exponent));
END_FUNCTION

// An amount of Unit, to the nearest microsecond.
FUNCTION TEXT_AMOUNT : TIME
VAR_INPUT Digits : LREAL; Places : INT; Unit : TIME; END_VAR
VAR Turn : INT; END_VAR
FOR Turn := 1 TO Places DO Digits := Digits / 10.0; END_FOR;
TEXT_AMOUNT := Unit * Digits;
END_FUNCTION

FUNCTION STRING_TO_TIME : TIME
VAR_IN_OUT CONSTANT IN : STRING; END_VAR
VAR Cursor : TEXT_CURSOR; Sign, Part : INT; Digits : LREAL; Unit : TIME; END_VAR
TEXT_OPEN(Cursor, IN, TRUE);
Sign := TEXT_SIGN(Cursor);
FOR Part := 1 TO 6 DO
    Digits := TEXT_DECIMAL(Cursor);
    IF TEXT_TAKE(Cursor, 'D') THEN Unit := T#1d;
    ELSIF TEXT_TAKE(Cursor, 'H') THEN Unit := T#1h;
    ELSIF TEXT_TAKE(Cursor, 'MS') THEN Unit := T#1ms;
    ELSIF TEXT_TAKE(Cursor, 'M') THEN Unit := T#1m;
    ELSIF TEXT_TAKE(Cursor, 'S') THEN Unit := T#1s;
    ELSIF TEXT_TAKE(Cursor, 'US') THEN Unit := T#1us;
    ELSE EXIT;
    END_IF;
    STRING_TO_TIME := STRING_TO_TIME + TEXT_AMOUNT(Digits, Cursor.Digits, Unit) * Sign;
END_FOR;
END_FUNCTION

FUNCTION TEXT_CLOCK : TOD
VAR_IN_OUT Cursor : TEXT_CURSOR; END_VAR
VAR Minutes : LINT; Seconds : LREAL; END_VAR
Minutes := 60 * TEXT_WHOLE(Cursor, 10);
IF TEXT_TAKE(Cursor, ':') THEN Minutes := Minutes + TEXT_WHOLE(Cursor, 10); END_IF;
IF TEXT_TAKE(Cursor, ':') THEN Seconds := TEXT_DECIMAL(Cursor); END_IF;
TEXT_CLOCK := TO_TOD(T#1m * Minutes + TEXT_AMOUNT(Seconds, Cursor.Digits, T#1s));
END_FUNCTION

FUNCTION STRING_TO_TOD : TOD
VAR_IN_OUT CONSTANT IN : STRING; END_VAR
VAR Cursor : TEXT_CURSOR; END_VAR
TEXT_OPEN(Cursor, IN, TRUE);
STRING_TO_TOD := TEXT_CLOCK(Cursor);
END_FUNCTION

FUNCTION STRING_TO_DT : DT
VAR_IN_OUT CONSTANT IN : STRING; END_VAR
VAR Cursor : TEXT_CURSOR; Fields : ARRAY[1..3] OF LINT; Field : INT; END_VAR
TEXT_OPEN(Cursor, IN, TRUE);
FOR Field := 1 TO 3 DO
    Fields[Field] := TEXT_WHOLE(Cursor, 10);
    IF Cursor.Digits = 0 THEN RETURN; END_IF;
    TEXT_TAKE(Cursor, '-');
END_FOR;
STRING_TO_DT := CONCAT_DATE_TOD(CALENDAR_DAY(Fields[1], Fields[2], Fields[3]), TEXT_CLOCK(Cursor));
END_FUNCTION

FUNCTION STRING_TO_DATE : DATE
VAR_IN_OUT CONSTANT IN : STRING; END_VAR
STRING_TO_DATE := TO_DATE(TO_DT(IN));
END_FUNCTION
