// SIN, COS and TAN, and their inverses.

VAR_GLOBAL CONSTANT
    MATH_HALF_PI_HEAD : LREAL := 1.5707963267948966;
    MATH_HALF_PI_TAIL : LREAL := 6.123233995736766E-17;
    // 1 / (2 pi), 64 bits at a time, beginning with its whole part.
    MATH_TURNS_PER_RADIAN : ARRAY [0..19] OF ULINT := [
        16#0000000000000000, 16#28BE60DB9391054A, 16#7F09D5F47D4D3770, 16#36D8A5664F10E410,
        16#7F9458EAF7AEF158, 16#6DC91B8E909374B8, 16#01924BBA82746487, 16#3F877AC72C4A69CF,
        16#BA208D7D4BAED121, 16#3A671C09AD17DF90, 16#4E64758E60D4CE7D, 16#272117E2EF7E4A0E,
        16#C7FE25FFF7816603, 16#FBCBC462D6829B47, 16#DB4D9FB3C9F2C26D, 16#D3D18FD9A797FA8B,
        16#5D49EEB1FAF97C5E, 16#CF41CE7DE294A4BA, 16#9AFED7EC47E35742, 16#1580CC11BF1EDAEA
    ];
    MATH_ATAN_OF_EIGHTHS : ARRAY [0..8] OF LREAL := [
        0.0, 0.12435499454676144, 0.24497866312686414, 0.35877067027057225, 0.4636476090008061,
        0.5585993153435624, 0.6435011087932844, 0.7188299996216245, 0.7853981633974483
    ];
END_VAR

// Quarters * pi / 2 + Rest, where |Rest| is at most pi / 4.
TYPE MATH_ANGLE : STRUCT Rest : MATH_PAIR; Quarters : UDINT; END_STRUCT; END_TYPE

// The 64 bits of MATH_TURNS_PER_RADIAN that follow the first Skipped.
FUNCTION MATH_TURN_BITS : ULINT
VAR_INPUT Skipped : UDINT; END_VAR
MATH_TURN_BITS := SHL(MATH_TURNS_PER_RADIAN[Skipped / 64], Skipped MOD 64)
    OR SHR(MATH_TURNS_PER_RADIAN[Skipped / 64 + 1], 64 - Skipped MOD 64);
END_FUNCTION

// The upper half of the 128-bit product.
FUNCTION MATH_UPPER_PRODUCT : ULINT
VAR_INPUT A, B : ULINT; END_VAR
VAR CONSTANT Lower : ULINT := 16#FFFF_FFFF; END_VAR
VAR First, Second : ULINT; END_VAR
First := SHR(A, 32) * (B AND Lower) + SHR((A AND Lower) * (B AND Lower), 32);
Second := (A AND Lower) * SHR(B, 32) + (First AND Lower);
MATH_UPPER_PRODUCT := SHR(A, 32) * SHR(B, 32) + SHR(First, 32) + SHR(Second, 32);
END_FUNCTION

// |IN| is a whole number, Digits, times a power of two. So the leading bits of 1 / (2 pi) add only
// whole turns, and the next 192 give the fraction of a turn, High and Low, however large IN is.
FUNCTION MATH_REDUCE : MATH_ANGLE
VAR_INPUT IN : LREAL; END_VAR
VAR CONSTANT
    Hidden : ULINT := 16#10_0000_0000_0000;  // the leading 1 that a real does not store
    Quarter : ULINT := 16#4000_0000_0000_0000;
    PerQuarter : LREAL := 1.0 / 16#4000_0000_0000_0000;
END_VAR
VAR
    Skipped : UDINT;
    Digits, Middle, Carried, High, Low : ULINT;
    Near : LINT;
    Rest : MATH_PAIR;
END_VAR
IF ABS(IN) <= MATH_HALF_PI_HEAD / 2 THEN
    MATH_REDUCE.Rest.Head := ABS(IN);
    RETURN;
END_IF;
Digits := AS_ULINT(IN) MOD Hidden + Hidden;
Skipped := TO_UDINT(AS_ULINT(ABS(IN)) / Hidden) - (1023 + 52) + 64;
Middle := MATH_TURN_BITS(Skipped + 64);
Carried := MATH_UPPER_PRODUCT(Digits, MATH_TURN_BITS(Skipped + 128));
Low := Digits * Middle + Carried;
High := Digits * MATH_TURN_BITS(Skipped) + MATH_UPPER_PRODUCT(Digits, Middle)
    + TO_ULINT(Low < Carried);

// From the nearest quarter, both halves are signed.
MATH_REDUCE.Quarters := TO_UDINT((High + Quarter / 2) / Quarter);
Near := TO_LINT(High - MATH_REDUCE.Quarters * Quarter + TO_ULINT(Low.63));
Rest.Head := TO_LREAL(Near);
Rest.Tail := TO_LREAL(Near - TRUNC_LINT(Rest.Head)) + TO_LREAL(TO_LINT(Low)) * (PerQuarter / 4);
MATH_REDUCE.Rest := MATH_TIMES(Rest, MATH_HALF_PI_HEAD * PerQuarter,
    MATH_HALF_PI_TAIL * PerQuarter);
END_FUNCTION

// The sine of Angle and some more quarter turns, by Taylor's series for sin or cos of the rest.
FUNCTION MATH_SINE : LREAL
VAR_INPUT Angle : MATH_ANGLE; More : UDINT; END_VAR
VAR Quarters : UDINT; R, Z : LREAL; Parabola : MATH_PAIR; END_VAR
Quarters := Angle.Quarters + More;
R := Angle.Rest.Head;
Z := R * R;
IF Quarters.0 THEN
    Parabola := MATH_PLUS(1.0, -0.5 * Z);
    MATH_SINE := Parabola.Head + (Parabola.Tail - R * Angle.Rest.Tail
        + Z * Z * (1.0 / 24 + Z * (-1.0 / 720 + Z * (1.0 / 40320 + Z * (-1.0 / 3628800
        + Z * (1.0 / 479001600 + Z * (-1.0 / 87178291200 + Z * (1.0 / 20922789888000))))))));
ELSE
    MATH_SINE := R + (Angle.Rest.Tail * (1.0 - 0.5 * Z)
        + R * Z * (-1.0 / 6 + Z * (1.0 / 120 + Z * (-1.0 / 5040 + Z * (1.0 / 362880
        + Z * (-1.0 / 39916800 + Z * (1.0 / 6227020800 + Z * (-1.0 / 1307674368000
        + Z * (1.0 / 355687428096000)))))))));
END_IF;
IF Quarters.1 THEN
    MATH_SINE := -MATH_SINE;
END_IF;
END_FUNCTION

// Half a turn changes the sign.
FUNCTION MATH_QUARTERS_FOR_SIGN : UDINT
VAR_INPUT IN : LREAL; END_VAR
MATH_QUARTERS_FOR_SIGN := SEL(MATH_IS_NEGATIVE(IN), 0, 2);
END_FUNCTION

FUNCTION SIN_LREAL : LREAL
VAR_INPUT IN : LREAL; END_VAR
SIN_LREAL := MATH_NAN();
IF ABS(IN) <= MAX_OF(IN) THEN
    SIN_LREAL := MATH_SINE(MATH_REDUCE(IN), MATH_QUARTERS_FOR_SIGN(IN));
END_IF;
END_FUNCTION

FUNCTION COS_LREAL : LREAL
VAR_INPUT IN : LREAL; END_VAR
COS_LREAL := MATH_NAN();
IF ABS(IN) <= MAX_OF(IN) THEN
    COS_LREAL := MATH_SINE(MATH_REDUCE(IN), 1);
END_IF;
END_FUNCTION

// No real is an odd multiple of pi / 2, so the cosine is never 0.
FUNCTION TAN_LREAL : LREAL
VAR_INPUT IN : LREAL; END_VAR
VAR Angle : MATH_ANGLE; END_VAR
TAN_LREAL := MATH_NAN();
IF ABS(IN) <= MAX_OF(IN) THEN
    Angle := MATH_REDUCE(IN);
    TAN_LREAL := MATH_SINE(Angle, MATH_QUARTERS_FOR_SIGN(IN)) / MATH_SINE(Angle, 1);
END_IF;
END_FUNCTION

// The angle from the nearer axis has a slope from 0 to 1, close to C, a number of eighths whose
// arctangent is listed. What is left of the angle has the slope (Slope - C) / (1 + Slope * C).
FUNCTION ATAN2_LREAL : LREAL
VAR_INPUT Y, X : LREAL; END_VAR
VAR Steep : BOOL; Eighths : DINT; Short, Long, Slope, C, Angle, Quarters : LREAL; END_VAR
IF X <> X OR Y <> Y THEN
    ATAN2_LREAL := MATH_NAN();
    RETURN;
END_IF;
Steep := ABS(Y) > ABS(X);
Short := ABS(SEL(Steep, Y, X));
Long := ABS(SEL(Steep, X, Y));
IF Short > MAX_OF(Short) THEN
    Slope := 1.0;
ELSIF Long > 0.0 THEN
    Slope := Short / Long;
END_IF;
Eighths := TRUNC_DINT(8.0 * Slope + 0.25);  // mostly down: a subtraction would magnify errors
IF Eighths > 0 THEN
    C := TO_LREAL(Eighths) * 0.125;
    Slope := (Slope - C) / (1.0 + Slope * C);
END_IF;
Angle := MATH_ATAN_OF_EIGHTHS[Eighths] + (Slope + Slope * MATH_ODD_SERIES(-(Slope * Slope)));
IF Steep OR MATH_IS_NEGATIVE(X) THEN
    Quarters := SEL(Steep, 2.0, 1.0);
    Angle := SEL(Steep = MATH_IS_NEGATIVE(X), -Angle, Angle);
    Angle := Quarters * MATH_HALF_PI_HEAD + (Quarters * MATH_HALF_PI_TAIL + Angle);
END_IF;
ATAN2_LREAL := SEL(MATH_IS_NEGATIVE(Y), Angle, -Angle);
END_FUNCTION

FUNCTION ATAN_LREAL : LREAL
VAR_INPUT IN : LREAL; END_VAR
ATAN_LREAL := ATAN2_LREAL(IN, 1.0);
END_FUNCTION

// The other side of a right triangle whose hypotenuse is 1. Near 1, squaring would lose digits.
FUNCTION MATH_OTHER_SIDE : LREAL
VAR_INPUT IN : LREAL; END_VAR
MATH_OTHER_SIDE := SQRT(SEL(ABS(IN) < 0.75, (1.0 - IN) * (1.0 + IN), 1.0 - IN * IN));
END_FUNCTION

FUNCTION ASIN_LREAL : LREAL
VAR_INPUT IN : LREAL; END_VAR
ASIN_LREAL := ATAN2_LREAL(IN, MATH_OTHER_SIDE(IN));
END_FUNCTION

FUNCTION ACOS_LREAL : LREAL
VAR_INPUT IN : LREAL; END_VAR
ACOS_LREAL := ATAN2_LREAL(MATH_OTHER_SIDE(IN), IN);
END_FUNCTION
