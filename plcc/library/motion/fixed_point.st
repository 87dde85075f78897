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

FUNCTION POINT_SCALED : SET_POINT
  VAR_INPUT Point : SET_POINT; Factor : LINT; END_VAR
  POINT_SCALED.Position := SCALED(Point.Position, Factor);
  POINT_SCALED.Velocity := SCALED(Point.Velocity, Factor);
  POINT_SCALED.Acceleration := SCALED(Point.Acceleration, Factor);
  POINT_SCALED.JerkSixth := SCALED(Point.JerkSixth, Factor);
END_FUNCTION

// The factor that makes a Length, in counts, a phase of 1.
FUNCTION PHASE_FACTOR : LINT
  VAR_INPUT Length : LREAL; END_VAR
  PHASE_FACTOR := FACTOR_OF(POSITION_SCALE / Length);
END_FUNCTION

// How far Point is past Origin, and how it moves, as a phase with 48 fraction bits throughout.
FUNCTION PHASE_OF : SET_POINT
  VAR_INPUT Point : SET_POINT; Origin, Factor : LINT; END_VAR
  PHASE_OF.Position := SCALED((Point.Position - Origin) * ONE_COUNT, Factor);
  PHASE_OF.Velocity := SCALED(Point.Velocity / ONE_COUNT, Factor);
  PHASE_OF.Acceleration := SCALED(Point.Acceleration / ONE_COUNT, Factor);
END_FUNCTION

// The chain rule: how a curve's value moves as its Phase does. The result has Value's format.
FUNCTION POINT_ON_CURVE : SET_POINT
  VAR_INPUT Value, Slope, Curvature : LINT; Phase : SET_POINT; END_VAR
  POINT_ON_CURVE.Position := Value;
  POINT_ON_CURVE.Velocity := SCALED(Slope, Phase.Velocity);
  POINT_ON_CURVE.Acceleration := SCALED(Slope, Phase.Acceleration)
    + SCALED(SCALED(Curvature, Phase.Velocity), Phase.Velocity);
END_FUNCTION

// The reverse of COARSE_RATE. It cannot overflow, so an absurd rate is still seen to be too fast.
FUNCTION FINE_RATE : LINT
  VAR_INPUT Rate : LINT; END_VAR
  FINE_RATE := LIMIT(-FASTEST_COARSE, Rate, FASTEST_COARSE) * RATE_PER_POSITION;
END_FUNCTION
