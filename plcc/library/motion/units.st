(* Between the user's units and the encoder's.

   The servo counts from power-up and never shifts or wraps. Homing's Offset takes that to the
   machine's coordinates, in which the soft limits lie, and MC_SetPosition's Shift to the user's. *)

FUNCTION ENCODER_LENGTH : LINT
  VAR_IN_OUT Config : AXIS_CONFIG; END_VAR
  VAR_INPUT Length : LREAL; END_VAR
  ENCODER_LENGTH := LREAL_TO_LINT(Length * Config.PositionPerUnit);
END_FUNCTION

FUNCTION USER_LENGTH : LREAL
  VAR_IN_OUT Config : AXIS_CONFIG; END_VAR
  VAR_INPUT Length : LINT; END_VAR
  USER_LENGTH := LINT_TO_LREAL(Length) * Config.UnitsPerPosition;
END_FUNCTION

FUNCTION COUNTS_IN : LREAL
  VAR_IN_OUT Config : AXIS_CONFIG; END_VAR
  VAR_INPUT Length : LREAL; END_VAR
  COUNTS_IN := Length * Config.PositionPerUnit * (1.0 / POSITION_SCALE);
END_FUNCTION

// On a modulo axis, in its first turn.
FUNCTION ENCODER_POSITION : LINT
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT Position : LREAL; END_VAR
  ENCODER_POSITION := ENCODER_LENGTH(Axis.Config, Position) - Axis.Report.Offset - Axis.Shift;
END_FUNCTION

FUNCTION USER_POSITION : LREAL
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT Position : LINT; END_VAR
  USER_POSITION := WRAPPED(USER_LENGTH(Axis.Config, Position + Axis.Report.Offset + Axis.Shift),
                           Axis.Config.Modulo);
END_FUNCTION

// From units per second to counts per tick.
FUNCTION VELOCITY_SCALE : LREAL
  VAR_IN_OUT Config : AXIS_CONFIG; END_VAR
  VELOCITY_SCALE := Config.PositionPerUnit * (SECONDS_PER_TICK / POSITION_SCALE);
END_FUNCTION

// From 0 up to, but not including, Period. A Period of 0 changes nothing.
FUNCTION WRAPPED : LREAL
  VAR_INPUT Value, Period : LREAL; END_VAR
  VAR Turns : LINT; END_VAR
  WRAPPED := Value;
  IF Period > 0.0 THEN
    Turns := TRUNC(Value / Period);
    WRAPPED := Value - LINT_TO_LREAL(Turns) * Period;
    IF WRAPPED < 0.0 THEN
      WRAPPED := WRAPPED + Period;
    END_IF;
    IF WRAPPED >= Period THEN  // by rounding
      WRAPPED := 0.0;
    END_IF;
  END_IF;
END_FUNCTION

(* The place that the user calls Position. On a modulo axis it is the next one that way from Start.
   One within the position window behind Start counts as reached, not as a whole turn away. *)
FUNCTION PLACE_OF : LINT
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT Position : LREAL; Start : LINT; Direction : MC_DIRECTION; END_VAR
  VAR Backward : BOOL; Behind, Ahead : LREAL; END_VAR
  PLACE_OF := ENCODER_POSITION(Axis, Position);
  IF Axis.Config.Modulo > 0.0 THEN
    Backward := GOES_BACKWARD(Axis, Direction);
    Behind := SEL(Direction = mcShortestWay, USER_LENGTH(Axis.Config, Axis.Config.PositionWindow),
                  0.5 * Axis.Config.Modulo);
    Ahead := MIRRORED(Backward, USER_LENGTH(Axis.Config, PLACE_OF - Start));
    Ahead := WRAPPED(Ahead + Behind, Axis.Config.Modulo) - Behind;
    PLACE_OF := Start + ENCODER_LENGTH(Axis.Config, MIRRORED(Backward, Ahead));
  END_IF;
END_FUNCTION

FUNCTION GOES_BACKWARD : BOOL
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT Direction : MC_DIRECTION; END_VAR
  GOES_BACKWARD := Direction = mcNegativeDirection
    OR (Direction = mcCurrentDirection AND Axis.Report.WentBackward);
END_FUNCTION
