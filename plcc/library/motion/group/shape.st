(* A line, an arc or a helix, in the tick. After a path length s, a member is at

     Base + Slope * s + Cosine * cos(angle) + Sine * sin(angle)

   where the angle grows with s. It is worked out afresh in each tick, so nothing drifts. *)

TYPE
  SHAPE_MEMBER : STRUCT
    Base, Slope, Cosine, Sine : LINT;
    Finish : LINT;
  END_STRUCT;

  GROUP_SHAPE : STRUCT
    Members : ARRAY[1..GROUP_MOST_AXES] OF SHAPE_MEMBER;
    Origin, Length : LINT;  // on the path
    AngleFactor : LINT;     // 0 for a line
  END_STRUCT;

  GROUP_POINTS : ARRAY[1..GROUP_MOST_AXES] OF SET_POINT;
END_TYPE

VAR_GLOBAL CONSTANT
  QUARTER_TURN : LINT := 442139859501778;         // pi / 2, as a factor
  QUARTERS_PER_RADIAN : LINT := 179192535600708;  // 2 / pi
  INVERSE_FACTORIALS : ARRAY[0..11] OF LINT := [
    FIXED_ONE, FIXED_ONE, FIXED_ONE / 2, FIXED_ONE / 6, FIXED_ONE / 24, FIXED_ONE / 120,
    FIXED_ONE / 720, FIXED_ONE / 5040, FIXED_ONE / 40320, FIXED_ONE / 362880, FIXED_ONE / 3628800,
    FIXED_ONE / 39916800];
END_VAR

FUNCTION SHAPE_POINTS
  VAR_IN_OUT Points : GROUP_POINTS; Shape : GROUP_SHAPE; END_VAR
  VAR_INPUT Path : SET_POINT; END_VAR
  VAR Index : DINT; END_VAR
  Path.Position := Path.Position - Shape.Origin;
  FOR Index := 1 TO GROUP_MOST_AXES DO
    POINT_SCALE(Points[Index], Path, Shape.Members[Index].Slope);
    Points[Index].Position := Points[Index].Position + Shape.Members[Index].Base;
  END_FOR;
  IF Shape.AngleFactor <> 0 THEN
    SHAPE_ADD_ARC(Points, Shape, Path);
  END_IF;
  IF Path.Position >= Shape.Length THEN
    FOR Index := 1 TO GROUP_MOST_AXES DO
      Points[Index].Position := Shape.Members[Index].Finish;
    END_FOR;
  END_IF;
END_FUNCTION

FUNCTION SHAPE_ADD_ARC
  VAR_IN_OUT Points : GROUP_POINTS; Shape : GROUP_SHAPE; Path : SET_POINT; END_VAR
  VAR Index : DINT; Cosine, Sine, Outward, Onward : LINT; Angle, Arc : SET_POINT; END_VAR
  POINT_TO_PHASE(Angle, Path, 0, Shape.AngleFactor);
  FIXED_COS_SIN(Angle := Angle.Position, Cosine => Cosine, Sine => Sine);
  FOR Index := 1 TO 2 DO
    Outward := SCALED(Shape.Members[Index].Cosine, Cosine)
      + SCALED(Shape.Members[Index].Sine, Sine);
    Onward := SCALED(Shape.Members[Index].Sine, Cosine)
      - SCALED(Shape.Members[Index].Cosine, Sine);
    POINT_ON_CURVE(Arc, Angle, Outward, Onward, -Outward);
    Points[Index].Position := Points[Index].Position + Arc.Position;
    Points[Index].Velocity := Points[Index].Velocity + FINE_RATE(Arc.Velocity);
    Points[Index].Acceleration := Points[Index].Acceleration + FINE_RATE(Arc.Acceleration);
  END_FOR;
END_FUNCTION

// Taylor's series from the nearest quarter turn, good to 2E-10. Angle is not negative.
FUNCTION FIXED_COS_SIN
  VAR_INPUT Angle : LINT; END_VAR
  VAR_OUTPUT Cosine, Sine : LINT; END_VAR
  VAR Quarters, Square, Turned : LINT; Power : DINT; END_VAR
  Quarters := (SCALED(Angle, QUARTERS_PER_RADIAN) + FIXED_ONE / 2) / FIXED_ONE;
  Angle := Angle - Quarters * QUARTER_TURN;
  Square := SCALED(Angle, Angle);
  Cosine := INVERSE_FACTORIALS[10];
  Sine := INVERSE_FACTORIALS[11];
  FOR Power := 8 TO 0 BY -2 DO
    Cosine := INVERSE_FACTORIALS[Power] - SCALED(Cosine, Square);
    Sine := INVERSE_FACTORIALS[Power + 1] - SCALED(Sine, Square);
  END_FOR;
  Sine := SCALED(Sine, Angle);
  IF Quarters.0 THEN
    Turned := Cosine;
    Cosine := -Sine;
    Sine := Turned;
  END_IF;
  IF Quarters.1 THEN
    Cosine := -Cosine;
    Sine := -Sine;
  END_IF;
END_FUNCTION
