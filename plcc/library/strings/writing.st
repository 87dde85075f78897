// Values as text, spelled as their literals are.

FUNCTION BOOL_TO_STRING : STRING[5]
VAR_INPUT IN : BOOL; END_VAR
BOOL_TO_STRING := SEL(IN, 'FALSE', 'TRUE');
END_FUNCTION

// Adds Before, and then Number in at least Width digits.
FUNCTION TEXT_ADD_NUMBER
VAR_IN_OUT Text : STRING; END_VAR
VAR_IN_OUT CONSTANT Before : STRING; END_VAR
VAR_INPUT Number : ULINT; Width : INT; END_VAR
VAR Digits : STRING[20]; At : INT; END_VAR
FOR At := 19 TO 0 BY -1 DO
    Digits[At] := 48 + TO_BYTE(Number MOD 10);
    Width := SEL(Number > 0, Width, MAX(Width, 20 - At));
    Number := Number / 10;
END_FOR;
APPEND_STRING(Text, Before, 1, 256);
APPEND_STRING(Text, Digits, 21 - Width, 256);
END_FUNCTION

// Adds a point and the Width digits of Number, less the zeros at their end, unless all are 0.
FUNCTION TEXT_ADD_FRACTION
VAR_IN_OUT Text : STRING; END_VAR
VAR_INPUT Number : ULINT; Width : INT; END_VAR
VAR Turn : INT; END_VAR
FOR Turn := 1 TO 19 DO
    IF Number = 0 OR Number MOD 10 <> 0 THEN EXIT; END_IF;
    Number := Number / 10;
    Width := Width - 1;
END_FOR;
IF Number <> 0 THEN TEXT_ADD_NUMBER(Text, '.', Number, Width); END_IF;
END_FUNCTION

FUNCTION ANY_INT_TO_STRING : STRING
VAR_INPUT IN : ANY_INT; END_VAR
IF IN < 0 THEN
    TEXT_ADD_NUMBER(ANY_INT_TO_STRING, '-', TO_ULINT(-TO_LINT(IN)), 1);
ELSE
    TEXT_ADD_NUMBER(ANY_INT_TO_STRING, '', TO_ULINT(IN), 1);
END_IF;
END_FUNCTION

// X times ten to the power of Exponent, in two steps so that the power cannot overflow.
FUNCTION TEXT_SCALED : LREAL
VAR_INPUT X : LREAL; Exponent : LINT; END_VAR
VAR Near : LINT; END_VAR
Near := LIMIT(-300, Exponent, 300);
X := X * EXPT(LREAL#10.0, TO_LREAL(LIMIT(-300, Exponent - Near, 300)));
IF Near < 0 THEN
    TEXT_SCALED := X / EXPT(LREAL#10.0, TO_LREAL(-Near));
ELSE
    TEXT_SCALED := X * EXPT(LREAL#10.0, TO_LREAL(Near));
END_IF;
END_FUNCTION

// To 7 digits for REAL and 15 for LREAL, with an exponent if it is very large or small.
FUNCTION ANY_REAL_TO_STRING : STRING
VAR_INPUT IN : ANY_REAL; END_VAR
VAR Text : STRING; Size : LREAL; Count, Exponent, Places : INT; Digits, One : ULINT; END_VAR
Size := ABS(IN);
IF IN < 0.0 THEN Text := '-'; END_IF;
IF IN <> IN THEN
    Text := 'NaN';
ELSIF Size > MAX_OF(IN) THEN
    Text := CONCAT(Text, 'Inf');
ELSIF Size = 0.0 THEN
    Text := '0.0';
ELSE
    Count := SEL(MAX_OF(IN) > LREAL#1.0E39, 7, 15);
    Exponent := TRUNC(LOG(Size) + 400.0) - 401;
    REPEAT
        Exponent := Exponent + 1;
        Digits := TO_ULINT(TEXT_SCALED(Size, Count - 1 - Exponent));
    UNTIL Digits < TO_ULINT(TEXT_SCALED(1.0, Count)) END_REPEAT;
    Places := Count - 1 - SEL(Exponent >= -4 AND Exponent < Count, 0, Exponent);
    One := TO_ULINT(TEXT_SCALED(1.0, Places));
    TEXT_ADD_NUMBER(Text, '', Digits / One, 1);
    TEXT_ADD_FRACTION(Text, Digits MOD One, Places);
    IF Digits MOD One = 0 THEN APPEND_STRING(Text, '.0', 1, 256); END_IF;
    IF Places <> Count - 1 - Exponent THEN
        TEXT_ADD_NUMBER(Text, SEL(Exponent < 0, 'E', 'E-'), TO_ULINT(ABS(Exponent)), 1);
    END_IF;
END_IF;
ANY_REAL_TO_STRING := Text;
END_FUNCTION

FUNCTION TIME_TO_STRING : STRING
VAR_INPUT IN : TIME; END_VAR
VAR CONSTANT
    Units : ARRAY[1..6] OF STRING[2] := ['d', 'h', 'm', 's', 'ms', 'us'];
    Sizes : ARRAY[1..6] OF ULINT := [86_400_000_000, 3_600_000_000, 60_000_000, 1_000_000, 1000, 1];
END_VAR
VAR Left : ULINT; Unit : INT; END_VAR
TIME_TO_STRING := SEL(IN < T#0s, 'T#', 'T#-');
Left := TO_ULINT(ABS(AS_LINT(IN)));
FOR Unit := 1 TO 6 DO
    IF Left >= Sizes[Unit] OR (IN = T#0s AND Unit = 5) THEN
        TEXT_ADD_NUMBER(TIME_TO_STRING, '', Left / Sizes[Unit], 1);
        APPEND_STRING(TIME_TO_STRING, Units[Unit], 1, 256);
        Left := Left MOD Sizes[Unit];
    END_IF;
END_FOR;
END_FUNCTION

FUNCTION TOD_TO_STRING : STRING
VAR_INPUT IN : TOD; END_VAR
VAR Microseconds : ULINT; END_VAR
Microseconds := AS_ULINT(IN);
TEXT_ADD_NUMBER(TOD_TO_STRING, 'TOD#', Microseconds / 3_600_000_000, 2);
TEXT_ADD_NUMBER(TOD_TO_STRING, ':', Microseconds / 60_000_000 MOD 60, 2);
TEXT_ADD_NUMBER(TOD_TO_STRING, ':', Microseconds / 1_000_000 MOD 60, 2);
TEXT_ADD_FRACTION(TOD_TO_STRING, Microseconds MOD 1_000_000, 6);
END_FUNCTION

FUNCTION DATE_TO_STRING : STRING
VAR_INPUT IN : DATE; END_VAR
VAR Year, Month, Turn : LINT; END_VAR
// Start from a year that is surely not too late, and go on month by month.
Year := 1968 + (AS_LINT(IN) / AS_LINT(T#1d)) * 400 / 146_097;
Month := 1;
FOR Turn := 1 TO 48 DO
    IF CALENDAR_DAY(Year + Month / 12, Month MOD 12 + 1, 1) > IN THEN EXIT; END_IF;
    Year := Year + Month / 12;
    Month := Month MOD 12 + 1;
END_FOR;
TEXT_ADD_NUMBER(DATE_TO_STRING, 'D#', TO_ULINT(Year), 4);
TEXT_ADD_NUMBER(DATE_TO_STRING, '-', TO_ULINT(Month), 2);
Turn := AS_LINT(IN - CALENDAR_DAY(Year, Month, 1)) / AS_LINT(T#1d);
TEXT_ADD_NUMBER(DATE_TO_STRING, '-', TO_ULINT(Turn + 1), 2);
END_FUNCTION

FUNCTION DT_TO_STRING : STRING
VAR_INPUT IN : DT; END_VAR
DT_TO_STRING := 'DT';
APPEND_STRING(DT_TO_STRING, TO_STRING(TO_DATE(IN)), 2, 256);
APPEND_STRING(DT_TO_STRING, '-', 1, 256);
APPEND_STRING(DT_TO_STRING, TO_STRING(TO_TOD(IN)), 5, 256);
END_FUNCTION
