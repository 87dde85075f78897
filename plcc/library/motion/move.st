(* The running move, kept as it was asked for so that an override can plan it again. *)

TYPE
  MOVE_KIND : (NoMove, ToTarget, AtVelocity, Jogging, ToRest);

  MOVE_ORDER : STRUCT
    Rates : MOVE_RATES;  // Velocity has a sign in AtVelocity and Jogging
    Target : LINT;
    Cruise : LINT;       // the set velocity at which AtVelocity has Reached
    Braking, Jerk : LREAL;  // the greatest override factors that it has had
    JogScans : UDINT;    // that may pass before MC_Jog is called again
    Kind : MOVE_KIND;
    Unplanned : BOOL;
  END_STRUCT;

  MOVE_OVERRIDE : STRUCT
    Velocity, Acceleration, Jerk : LREAL := 1.0;
  END_STRUCT;
END_TYPE

FUNCTION MOVE_BEGIN
  VAR_IN_OUT Command : AXIS_COMMAND; END_VAR
  VAR_INPUT Kind : MOVE_KIND; Target : LINT; Rates : MOVE_RATES; END_VAR
  Command.Move.Kind := Kind;
  Command.Move.Target := Target;
  Command.Move.Rates := Rates;
  Command.Move.Braking := 0.0;
  Command.Move.Jerk := 0.0;
  Command.Move.Unplanned := TRUE;
END_FUNCTION

FUNCTION MOVE_PLAN
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  IF NOT Axis.Command.Move.Unplanned THEN
    RETURN;
  ELSIF Axis.Report.Generator.Leader <> NoLeader THEN
    Axis.Request.Order := Coast;  // a slave's set point cannot be foreseen: let go of it first
  ELSE
    Axis.Command.Move.Unplanned := FALSE;
    MOVE_PROFILE(Axis, Axis.Command.Move);
  END_IF;
END_FUNCTION

FUNCTION MOVE_PROFILE
  VAR_IN_OUT Axis : AXIS_REF; Move : MOVE_ORDER; END_VAR
  VAR Rates : MOVE_RATES; Dynamics : PATH_DYNAMICS; Path : MOTION_PATH; Held : BOOL; END_VAR
  Rates := Move.Rates;
  IF Move.Kind <> ToRest THEN
    Held := Axis.Override.Velocity = 0.0;
    Rates.Velocity := Rates.Velocity * Axis.Override.Velocity;
    Rates.Acceleration := Rates.Acceleration * Axis.Override.Acceleration;
    // Softer braking would carry a move past the target that it was planned to stop at.
    Move.Braking := MAX(Axis.Override.Acceleration, SEL(Move.Kind = ToTarget, 0.0, Move.Braking));
    Move.Jerk := MAX(Axis.Override.Jerk, SEL(Move.Kind = ToTarget, 0.0, Move.Jerk));
    Rates.Deceleration := Rates.Deceleration * Move.Braking;
    Rates.Jerk := Rates.Jerk * Move.Jerk;
  END_IF;
  Dynamics := DYNAMICS_OF(Axis, Rates);
  Move.Cruise := TRUNC(SEL(Held, Rates.Velocity, Move.Rates.Velocity)
                       * VELOCITY_SCALE(Axis.Config) * RATE_SCALE);
  Axis.Command.Outcome := MC_NO_ERROR;
  Axis.Command.Endless := Move.Kind <> ToRest AND Rates.Velocity = 0.0;

  PLAN_BEGIN(Axis, Path);
  IF Move.Kind = ToRest OR Axis.Command.Endless THEN
    PLAN_STOP(Path, Dynamics);
  ELSIF Move.Kind = ToTarget THEN
    PLAN_MOVE(Path, Dynamics, Move.Target - Axis.Request.Start.Position);
  ELSE
    MOVE_RUN(Axis, Path, Dynamics, Rates.Velocity < 0.0);
  END_IF;
  PLAN_FINISH(Axis.Request, Path);
END_FUNCTION

// Between soft limits a run is a move to just inside one, so it ends with its own dynamics.
FUNCTION MOVE_RUN
  VAR_IN_OUT Axis : AXIS_REF; Path : MOTION_PATH; Dynamics : PATH_DYNAMICS; END_VAR
  VAR_INPUT Backward : BOOL; END_VAR
  VAR Room : LINT; END_VAR
  Axis.Command.Outcome := SOFT_LIMIT_AHEAD(Axis, Backward);
  Room := RUN_ROOM(Axis, Backward);
  IF Axis.Command.Outcome = MC_NO_ERROR THEN
    PLAN_RUN(Path, Dynamics, Backward);
  ELSIF Room > 0 THEN
    PLAN_MOVE(Path, Dynamics, SEL(Backward, Room, -Room));
  ELSE
    PLAN_STOP(Path, Dynamics);
  END_IF;
END_FUNCTION

FUNCTION RUN_ROOM : LINT
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT Backward : BOOL; END_VAR
  RUN_ROOM := SOFT_ROOM(Axis, PREDICTED_POSITION(Axis), Backward) - Axis.Config.JogMargin;
END_FUNCTION

// Why the axis may not set off that way.
FUNCTION RUN_REFUSAL : WORD
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT Backward : BOOL; END_VAR
  CHECK_WAY(RUN_REFUSAL, Axis, PREDICTED_POSITION(Axis), Backward);
  NOTE_ERROR(RUN_REFUSAL, RUN_ROOM(Axis, Backward) <= 0, SOFT_LIMIT_AHEAD(Axis, Backward));
END_FUNCTION

// In counts and ticks.
FUNCTION DYNAMICS_OF : PATH_DYNAMICS
  VAR_IN_OUT Axis : AXIS_REF; Rates : MOVE_RATES; END_VAR
  VAR Scale : LREAL; END_VAR
  Scale := VELOCITY_SCALE(Axis.Config);
  DYNAMICS_OF.TopSpeed := SPEED_CAP(Axis) * Scale;
  DYNAMICS_OF.Velocity := MIN(ABS(Rates.Velocity) * Scale, DYNAMICS_OF.TopSpeed);
  Scale := Scale * SECONDS_PER_TICK;
  DYNAMICS_OF.Acceleration := Rates.Acceleration * Scale;
  DYNAMICS_OF.Deceleration := Rates.Deceleration * Scale;
  DYNAMICS_OF.Jerk := Rates.Jerk * Scale * SECONDS_PER_TICK;
  IF Rates.Jerk > 0.0 THEN
    DYNAMICS_OF.InverseJerk := 1.0 / DYNAMICS_OF.Jerk;
  END_IF;
END_FUNCTION
