(* The integer arithmetic of gears, cams and arcs. A factor has 48 fraction bits. *)

VAR_GLOBAL CONSTANT
  FIXED_ONE : LINT := 281474976710656;
  FASTEST_COARSE : LINT := 1073741824;  // 16,384 counts a tick, beyond any axis's limit
END_VAR

// Value * Factor / 2^48, through a product of 128 bits.
FUNCTION SCALED : LINT
  VAR_INPUT Value, Factor : LINT; END_VAR
  VAR One, Other : ULINT; END_VAR
  One := LINT_TO_ULINT(ABS(Value));
  Other := LINT_TO_ULINT(ABS(Factor));
  SCALED := ULINT_TO_LINT(SHL(MATH_UPPER_PRODUCT(One, Other), 16) OR SHR(One * Other, 48));
  IF Value < 0 XOR Factor < 0 THEN
    SCALED := -SCALED;
  END_IF;
END_FUNCTION

FUNCTION FACTOR_OF : LINT
  VAR_INPUT Value : LREAL; END_VAR
  FACTOR_OF := LREAL_TO_LINT(Value * RATE_SCALE);
END_FUNCTION

// A point is worked out into the first argument, since a copy costs the tick more than a product.
FUNCTION POINT_SCALE
  VAR_IN_OUT Result, Point : SET_POINT; END_VAR
  VAR_INPUT Factor : LINT; END_VAR
  Result.Position := SCALED(Point.Position, Factor);
  Result.Velocity := SCALED(Point.Velocity, Factor);
  Result.Acceleration := SCALED(Point.Acceleration, Factor);
  Result.JerkSixth := SCALED(Point.JerkSixth, Factor);
END_FUNCTION

// The factor that makes a Length, in counts, a phase of 1.
FUNCTION PHASE_FACTOR : LINT
  VAR_INPUT Length : LREAL; END_VAR
  PHASE_FACTOR := FACTOR_OF(POSITION_SCALE / Length);
END_FUNCTION

// How far Point is past Origin, and how it moves, as a phase with 48 fraction bits throughout.
FUNCTION POINT_TO_PHASE
  VAR_IN_OUT Phase, Point : SET_POINT; END_VAR
  VAR_INPUT Origin, Factor : LINT; END_VAR
  Phase.Position := SCALED((Point.Position - Origin) * ONE_COUNT, Factor);
  Phase.Velocity := SCALED(Point.Velocity / ONE_COUNT, Factor);
  Phase.Acceleration := SCALED(Point.Acceleration / ONE_COUNT, Factor);
END_FUNCTION

// The chain rule: how a curve's value moves as its Phase does. Result has Value's format.
FUNCTION POINT_ON_CURVE
  VAR_IN_OUT Result, Phase : SET_POINT; END_VAR
  VAR_INPUT Value, Slope, Curvature : LINT; END_VAR
  Result.Position := Value;
  Result.Velocity := SCALED(Slope, Phase.Velocity);
  Result.Acceleration := SCALED(Slope, Phase.Acceleration)
    + SCALED(SCALED(Curvature, Phase.Velocity), Phase.Velocity);
END_FUNCTION

// The reverse of COARSE_RATE. It cannot overflow, so an absurd rate is still seen to be too fast.
FUNCTION FINE_RATE : LINT
  VAR_INPUT Rate : LINT; END_VAR
  FINE_RATE := LIMIT(-FASTEST_COARSE, Rate, FASTEST_COARSE) * RATE_PER_POSITION;
END_FUNCTION
