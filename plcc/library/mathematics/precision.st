// What the mathematical functions share. They work in pairs of reals where one real is too
// coarse, so that only the last addition's rounding is felt and an exact answer comes out exact.

// The number Head + Tail, where Tail is much the smaller.
TYPE MATH_PAIR : STRUCT Head, Tail : LREAL; END_STRUCT; END_TYPE

// Processors differ in the NaN that arithmetic makes. Giving this one keeps them all alike.
FUNCTION MATH_NAN : LREAL
MATH_NAN := AS_LREAL(LWORD#16#7FF8_0000_0000_0000);
END_FUNCTION

FUNCTION MATH_INFINITY : LREAL
MATH_INFINITY := AS_LREAL(LWORD#16#7FF0_0000_0000_0000);
END_FUNCTION

// Unlike a comparison with 0, this tells -0.0 from 0.0.
FUNCTION MATH_IS_NEGATIVE : BOOL
VAR_INPUT IN : LREAL; END_VAR
MATH_IS_NEGATIVE := AS_LINT(IN) < 0;
END_FUNCTION

// The leading 26 bits. Two of these multiply without rounding.
FUNCTION MATH_SHORTEN : LREAL
VAR_INPUT IN : LREAL; END_VAR
MATH_SHORTEN := AS_LREAL(AS_LWORD(IN) AND 16#FFFF_FFFF_F800_0000);
END_FUNCTION

// The sum, and what rounding it lost. That is exact if Big is 0 or the larger.
FUNCTION MATH_PLUS : MATH_PAIR
VAR_INPUT Big, Small : LREAL; END_VAR
MATH_PLUS.Head := Big + Small;
MATH_PLUS.Tail := (Big - MATH_PLUS.Head) + Small;
END_FUNCTION

// A * (Head + Tail), to about 75 bits.
FUNCTION MATH_TIMES : MATH_PAIR
VAR_INPUT A : MATH_PAIR; Head, Tail : LREAL; END_VAR
VAR ShortA, Short, RestA, Rest : LREAL; END_VAR
ShortA := MATH_SHORTEN(A.Head);
Short := MATH_SHORTEN(Head);
RestA := (A.Head - ShortA) + A.Tail;
Rest := (Head - Short) + Tail;
MATH_TIMES := MATH_PLUS(ShortA * Short, ShortA * Rest + RestA * Head);
END_FUNCTION

// Z/3 + Z**2/5 + ..., for |Z| below 0.009. With Z = x**2, x * (1 + this) is artanh x,
// and with Z = -(x**2) it is arctan x.
FUNCTION MATH_ODD_SERIES : LREAL
VAR_INPUT Z : LREAL; END_VAR
MATH_ODD_SERIES := Z * (1.0 / 3 + Z * (1.0 / 5 + Z * (1.0 / 7 + Z * (1.0 / 9
    + Z * (1.0 / 11 + Z * (1.0 / 13 + Z * (1.0 / 15)))))));
END_FUNCTION
