// LN, LOG, EXP and EXPT.

// These heads are multiples of 2**-32, so that their whole multiples add up without rounding.
VAR_GLOBAL CONSTANT
    MATH_LN_2_HEAD : LREAL := 0.6931471806019545;
    MATH_LN_2_TAIL : LREAL := -4.2009150726810846E-11;
    MATH_LN_OF_EIGHTHS : ARRAY [6..11] OF MATH_PAIR := [
        (Head := -0.28768207249231637, Tail := 4.053543780278539E-11),
        (Head := -0.13353139255195856, Tail := -7.25640622027401E-11),
        (Head := 0.0, Tail := 0.0),
        (Head := 0.11778303561732173, Tail := 3.906172487875993E-11),
        (Head := 0.22314355126582086, Tail := 4.838889490356316E-11),
        (Head := 0.3184537310153246, Tail := 1.0321002321991519E-10)
    ];
    MATH_EXP_REACH : LREAL := 750.0;  // further from 0 than this, EXP is infinite or 0
END_VAR

// IN is M * 2**Twos, and M is close to C, a number of eighths whose logarithm is listed.
// What is left, ln(M / C), is 2 artanh S, where S = (M - C) / (M + C).
FUNCTION MATH_LN : MATH_PAIR
VAR_INPUT IN : LREAL; END_VAR
VAR CONSTANT Lowest : LREAL := 0.6875; END_VAR  // M is from this to twice this
VAR
    Twos, Eighths : DINT;
    Shift : LINT;
    M, C, Gap, ShortGap, Inverse, S, ShortS, RestS : LREAL;
    Known, Sum : MATH_PAIR;
END_VAR
IF NOT (IN > 0.0 AND IN <= MAX_OF(IN)) THEN
    MATH_LN.Head := SEL(IN = 0.0, SEL(IN > 0.0, MATH_NAN(), IN), -MATH_INFINITY());
    RETURN;
END_IF;
M := IN;
IF SHR(AS_LWORD(M), 52) = 0 THEN  // subnormal
    M := M * 4294967296.0 * 4294967296.0;
    Twos := -64;
END_IF;
Shift := (AS_LINT(M) - AS_LINT(Lowest)) AND -16#10_0000_0000_0000;
Twos := Twos + TO_DINT(Shift / 16#10_0000_0000_0000);
M := AS_LREAL(AS_LINT(M) - Shift);
Eighths := TRUNC_DINT(8.0 * M + 0.5);
C := TO_LREAL(Eighths) * 0.125;

// S is ShortS + RestS, where RestS comes from the remainder that ShortS leaves.
Gap := M - C;
Inverse := 1.0 / (M + C);
ShortGap := MATH_SHORTEN(Gap);
ShortS := MATH_SHORTEN(Gap * Inverse);
RestS := (((Gap - ShortS * (C + C)) - ShortS * ShortGap) - ShortS * (Gap - ShortGap)) * Inverse;
S := ShortS + RestS;

Known := MATH_LN_OF_EIGHTHS[Eighths];
Sum := MATH_PLUS(TO_LREAL(Twos) * MATH_LN_2_HEAD + Known.Head, 2.0 * ShortS);
MATH_LN := MATH_PLUS(Sum.Head, Sum.Tail + (TO_LREAL(Twos) * MATH_LN_2_TAIL + Known.Tail)
    + 2.0 * (RestS + S * MATH_ODD_SERIES(S * S)));
END_FUNCTION

FUNCTION MATH_POWER_OF_TWO : LREAL
VAR_INPUT Twos : DINT; END_VAR
MATH_POWER_OF_TWO := AS_LREAL(SHL(TO_LWORD(Twos + 1023), 52));
END_FUNCTION

// Head + Tail is Twos * ln 2 + R, where |R| is at most half of ln 2. Taylor's series gives e**R.
FUNCTION MATH_EXP : LREAL
VAR_INPUT Head, Tail : LREAL; END_VAR
VAR CONSTANT InverseLn2 : LREAL := 1.4426950408889634; END_VAR
VAR Twos : DINT; R, Curve : LREAL; Rest, Line : MATH_PAIR; END_VAR
IF NOT (ABS(Head) < MATH_EXP_REACH) THEN
    MATH_EXP := SEL(Head < 0.0, SEL(Head > 0.0, MATH_NAN(), MATH_INFINITY()), 0.0);
    RETURN;
END_IF;
Twos := TRUNC_DINT(Head * InverseLn2 + SEL(MATH_IS_NEGATIVE(Head), 0.5, -0.5));
Rest := MATH_PLUS(Head - TO_LREAL(Twos) * MATH_LN_2_HEAD, Tail - TO_LREAL(Twos) * MATH_LN_2_TAIL);
R := Rest.Head;
Line := MATH_PLUS(1.0, R);
Curve := R * R * (1.0 / 2 + R * (1.0 / 6 + R * (1.0 / 24 + R * (1.0 / 120 + R * (1.0 / 720
    + R * (1.0 / 5040 + R * (1.0 / 40320 + R * (1.0 / 362880 + R * (1.0 / 3628800
    + R * (1.0 / 39916800 + R * (1.0 / 479001600 + R * (1.0 / 6227020800))))))))))));
// 2**Twos may itself be out of range, so it is applied in halves.
MATH_EXP := (Line.Head + (Line.Tail + Rest.Tail * Line.Head + Curve))
    * MATH_POWER_OF_TWO(Twos / 2) * MATH_POWER_OF_TWO(Twos - Twos / 2);
END_FUNCTION

FUNCTION LN_LREAL : LREAL
VAR_INPUT IN : LREAL; END_VAR
VAR Natural : MATH_PAIR; END_VAR
Natural := MATH_LN(IN);
LN_LREAL := Natural.Head;
END_FUNCTION

FUNCTION LOG_LREAL : LREAL
VAR_INPUT IN : LREAL; END_VAR
VAR CONSTANT
    LogOfEHead : LREAL := 0.4342944819032518;
    LogOfETail : LREAL := 1.098319650216765E-17;
END_VAR
VAR Logarithm : MATH_PAIR; END_VAR
Logarithm := MATH_LN(IN);
IF ABS(Logarithm.Head) <= MAX_OF(IN) THEN
    Logarithm := MATH_TIMES(Logarithm, LogOfEHead, LogOfETail);
END_IF;
LOG_LREAL := Logarithm.Head;
END_FUNCTION

FUNCTION EXP_LREAL : LREAL
VAR_INPUT IN : LREAL; END_VAR
EXP_LREAL := MATH_EXP(IN, 0.0);
END_FUNCTION

// e ** (IN2 * ln |IN1|), with the special cases of IEEE 754's pow.
FUNCTION EXPT_LREAL : LREAL
VAR_INPUT IN1, IN2 : LREAL; END_VAR
VAR CONSTANT AllEven : LREAL := 9007199254740992.0; END_VAR  // from here up
VAR Whole : LINT; Exponent : MATH_PAIR; END_VAR
IF IN2 = 2.0 AND IN1 = IN1 THEN  // the commonest power is the quickest
    EXPT_LREAL := IN1 * IN1;
    RETURN;
END_IF;
IF MATH_IS_NEGATIVE(IN1) AND ABS(IN2) < AllEven THEN
    Whole := TRUNC_LINT(IN2);
    IF TO_LREAL(Whole) <> IN2 THEN
        IF IN1 < 0.0 AND IN1 >= MIN_OF(IN1) THEN
            EXPT_LREAL := MATH_NAN();
            RETURN;
        END_IF;
        Whole := 0;
    END_IF;
END_IF;
IF IN2 = 0.0 OR IN1 = 1.0 OR (IN1 = -1.0 AND IN2 = IN2) THEN
    EXPT_LREAL := 1.0;
ELSE
    Exponent := MATH_LN(ABS(IN1));
    IF ABS(Exponent.Head * IN2) < MATH_EXP_REACH THEN
        Exponent := MATH_TIMES(Exponent, IN2, 0.0);
    ELSE
        Exponent.Head := Exponent.Head * IN2;
    END_IF;
    EXPT_LREAL := MATH_EXP(Exponent.Head, Exponent.Tail);
END_IF;
IF Whole.0 AND IN1 = IN1 THEN
    EXPT_LREAL := -EXPT_LREAL;
END_IF;
END_FUNCTION
