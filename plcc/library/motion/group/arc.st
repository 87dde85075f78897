(* From a circular move's points to its shape. The circle lies in the plane of members 1 and 2,
   and member 3 moves in step with it. Lengths here are the user's, from the start of the move. *)

TYPE
  GROUP_ARC : STRUCT
    Outward, Onward : ARRAY[1..2] OF LREAL;  // the radius at the start, and a quarter turn on
    Radius, Sweep : LREAL;
  END_STRUCT;
END_TYPE

VAR_GLOBAL CONSTANT
  HALF_TURN : LREAL := 3.141592653589793;
  ARC_SMALLEST : LREAL := 4.0;  // radius, in counts
  ARC_LARGEST : LREAL := 1.0E8;
END_VAR

FUNCTION ARC_DRAW
  VAR_IN_OUT Group : GROUP; Move : GROUP_MOVE; Draft : GROUP_DRAFT; END_VAR
  VAR Arc : GROUP_ARC; Aux : GROUP_VECTOR; Length : LREAL; Index : DINT; END_VAR
  FOR Index := 1 TO 2 DO
    Aux[Index] := USER_LENGTH(AXES[Group.Members[Index]].Config,
      MEMBER_PLACE(AXES[Group.Members[Index]], Move.AuxPoint[Index], Move.Relative,
                   Draft.Start[Index]) - Draft.Start[Index]);
  END_FOR;
  NOTE_ERROR(Draft.Refusal, NOT ARC_FOUND(Arc, Move, Aux, Draft.Travel, Group.Path.Config),
             MC_BAD_CIRCLE);
  IF Draft.Refusal <> MC_NO_ERROR THEN
    RETURN;
  END_IF;
  Length := HYPOTENUSE(Arc.Radius * Arc.Sweep, Draft.Travel[3]);
  NOTE_ERROR(Draft.Refusal, COUNTS_IN(Group.Path.Config, Length) > 10.0 * ARC_LARGEST,
             MC_BAD_CIRCLE);
  Draft.Shape.Length := ENCODER_LENGTH(Group.Path.Config, Length);
  Draft.Shape.AngleFactor := PHASE_FACTOR(COUNTS_IN(Group.Path.Config, Length) / Arc.Sweep);
  FOR Index := 1 TO 2 DO
    ARC_MEMBER(Draft.Refusal, Draft.Shape.Members[Index], AXES[Group.Members[Index]], Arc, Index);
  END_FOR;
  ARC_SLOW_DOWN(Draft.Rates, Group.Path.Config, Arc.Radius);
END_FUNCTION

// About a centre, an end within the position window of the start makes a whole circle.
FUNCTION ARC_FOUND : BOOL
  VAR_IN_OUT
    Arc : GROUP_ARC; Move : GROUP_MOVE; Aux, Finish : GROUP_VECTOR; Config : AXIS_CONFIG;
  END_VAR
  VAR Clockwise : BOOL; Area, ToAux, ToFinish, X, Y, Window : LREAL; END_VAR
  Window := USER_LENGTH(Config, Config.PositionWindow);
  ToFinish := Finish[1] * Finish[1] + Finish[2] * Finish[2];
  IF Move.Mode = mcCenter THEN
    Clockwise := Move.Sense = mcClockwise;
    Arc.Outward[1] := -Aux[1];
    Arc.Outward[2] := -Aux[2];
  ELSE
    Area := 2.0 * (Aux[1] * Finish[2] - Aux[2] * Finish[1]);
    IF Area = 0.0 OR ToFinish <= Window * Window THEN
      RETURN;
    END_IF;
    Clockwise := Area < 0.0;
    ToAux := Aux[1] * Aux[1] + Aux[2] * Aux[2];
    Arc.Outward[1] := (Aux[2] * ToFinish - Finish[2] * ToAux) / Area;
    Arc.Outward[2] := (Finish[1] * ToAux - Aux[1] * ToFinish) / Area;
  END_IF;
  Arc.Onward[1] := MIRRORED(Clockwise, -Arc.Outward[2]);
  Arc.Onward[2] := MIRRORED(Clockwise, Arc.Outward[1]);
  Arc.Radius := HYPOTENUSE(Arc.Outward[1], Arc.Outward[2]);
  X := Finish[1] + Arc.Outward[1];
  Y := Finish[2] + Arc.Outward[2];
  Arc.Sweep := ATAN2(X * Arc.Onward[1] + Y * Arc.Onward[2],
                     X * Arc.Outward[1] + Y * Arc.Outward[2]);
  IF Arc.Sweep <= 0.0 OR ToFinish <= Window * Window THEN
    Arc.Sweep := Arc.Sweep + 2.0 * HALF_TURN;
  END_IF;
  ARC_FOUND := ABS(HYPOTENUSE(X, Y) - Arc.Radius) <= MIN(Window, 0.01 * Arc.Radius * Arc.Sweep)
    AND COUNTS_IN(Config, Arc.Radius) >= ARC_SMALLEST
    AND COUNTS_IN(Config, Arc.Radius) <= ARC_LARGEST;
END_FUNCTION

// Where the arc takes a member furthest either way must be within its limits, as its end must.
FUNCTION ARC_MEMBER
  VAR_IN_OUT Refusal : WORD; Part : SHAPE_MEMBER; Member : AXIS_REF; Arc : GROUP_ARC; END_VAR
  VAR_INPUT Index : DINT; END_VAR
  VAR Furthest : LREAL; Radius : LINT; END_VAR
  Part.Cosine := ENCODER_LENGTH(Member.Config, Arc.Outward[Index]);
  Part.Sine := ENCODER_LENGTH(Member.Config, Arc.Onward[Index]);
  Part.Base := Part.Base - Part.Cosine;
  Radius := ENCODER_LENGTH(Member.Config, Arc.Radius);
  Furthest := ATAN2(Arc.Onward[Index], Arc.Outward[Index]);
  IF WRAPPED(Furthest, 2.0 * HALF_TURN) < Arc.Sweep THEN
    CHECK_WAY(Refusal, Member, Part.Base + Radius, FALSE);
  END_IF;
  IF WRAPPED(Furthest + HALF_TURN, 2.0 * HALF_TURN) < Arc.Sweep THEN
    CHECK_WAY(Refusal, Member, Part.Base - Radius, TRUE);
  END_IF;
END_FUNCTION

(* Turning takes an acceleration of v²/R, at right angles to the path's own a. The jerk is j - v³/R²
   along the path and 3va/R across it. Each pair shares the members' limit as 0.8 and 0.6. *)
FUNCTION ARC_SLOW_DOWN
  VAR_IN_OUT Rates : MOVE_RATES; Config : AXIS_CONFIG; END_VAR
  VAR_INPUT Radius : LREAL; END_VAR
  VAR Turning, Steepest, Cube : LREAL; Round : DINT; END_VAR
  Turning := MIN(Rates.Acceleration, 0.8 * Config.MaxAcceleration);
  Rates.Velocity := MIN(Rates.Velocity, SQRT(Turning * Radius));
  Cube := 0.35 * Config.MaxJerk * Radius * Radius;
  IF Rates.Jerk > 0.0 AND Rates.Velocity * Rates.Velocity * Rates.Velocity > Cube THEN
    FOR Round := 1 TO 3 DO  // down to the cube root
      Rates.Velocity := SQRT(SQRT(Cube * Rates.Velocity));
    END_FOR;
  END_IF;
  Turning := Rates.Velocity * Rates.Velocity / Radius;
  Steepest := SQRT(Config.MaxAcceleration * Config.MaxAcceleration - Turning * Turning);
  IF Rates.Jerk > 0.0 THEN
    Rates.Jerk := MIN(Rates.Jerk, 0.4 * Config.MaxJerk);
    Steepest := MIN(Steepest, 0.2 * Config.MaxJerk * Radius / Rates.Velocity);
  END_IF;
  Rates.Acceleration := MIN(Rates.Acceleration, Steepest);
  Rates.Deceleration := MIN(Rates.Deceleration, Steepest);
END_FUNCTION
