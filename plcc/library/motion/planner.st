(* Turns a command into a profile for the servo.

   The servo gets the profile at the next exchange, one scan period after its last report. So a
   plan starts from where the set point will be by then, and the two join without a step. *)

VAR_GLOBAL CONSTANT
  POSITION_SCALE : LREAL := 65536.0;
  RATE_SCALE : LREAL := 281474976710656.0;
END_VAR

FUNCTION PLAN_MOVE
  VAR_IN_OUT Path : MOTION_PATH; Dynamics : PATH_DYNAMICS; END_VAR
  VAR_INPUT Distance : LINT; END_VAR
  VAR Counts : LREAL; END_VAR
  Counts := LINT_TO_LREAL(Distance) * (1.0 / POSITION_SCALE);
  PATH_EASE_OFF(Path, Dynamics, -Dynamics.TopSpeed, Dynamics.TopSpeed);
  PATH_TO_TARGET(Path, Dynamics, Counts);
  Path.Tip.Position := Counts;
END_FUNCTION

FUNCTION PLAN_RUN
  VAR_IN_OUT Path : MOTION_PATH; Dynamics : PATH_DYNAMICS; END_VAR
  VAR_INPUT Backward : BOOL; END_VAR
  PATH_EASE_OFF(Path, Dynamics, -Dynamics.TopSpeed, Dynamics.TopSpeed);
  PATH_SET_OFF(Path, Dynamics, Backward);
END_FUNCTION

// A stop never turns the axis round.
FUNCTION PLAN_STOP
  VAR_IN_OUT Path : MOTION_PATH; Dynamics : PATH_DYNAMICS; END_VAR
  PATH_EASE_OFF(Path, Dynamics,
    SEL(Path.Tip.Velocity < 0.0, 0.0, -Dynamics.TopSpeed),
    SEL(Path.Tip.Velocity > 0.0, 0.0, Dynamics.TopSpeed));
  PATH_STOP(Path, Dynamics);
END_FUNCTION

// Runs the servo's own generator ahead, once in a scan. A slave is taken to hold its velocity.
FUNCTION PREDICTED_POSITION : LINT
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR Ahead : SET_POINT_GENERATOR; Tick : DINT; END_VAR
  IF NOT Axis.Request.Predicted THEN
    Ahead := Axis.Report.Generator;
    FOR Tick := 1 TO Axis.Report.TicksPerScan DO
      GENERATOR_STEP(Ahead, Axis.Request.Plan);
    END_FOR;
    Axis.Request.Start := Ahead.Now;
    Axis.Request.Predicted := TRUE;
  END_IF;
  PREDICTED_POSITION := Axis.Request.Start.Position;
END_FUNCTION

// A path counts position from its own start, so it is as precise wherever the axis is.
FUNCTION PLAN_BEGIN
  VAR_IN_OUT Axis : AXIS_REF; Path : MOTION_PATH; END_VAR
  PREDICTED_POSITION(Axis);
  Path.Tip.Velocity := LINT_TO_LREAL(Axis.Request.Start.Velocity) * (1.0 / RATE_SCALE);
  Path.Tip.Acceleration := LINT_TO_LREAL(Axis.Request.Start.Acceleration) * (1.0 / RATE_SCALE);
END_FUNCTION

// Each phase gets the ticks that fall in it, which may be none.
FUNCTION PLAN_FINISH
  VAR_IN_OUT Request : AXIS_REQUEST; Path : MOTION_PATH; END_VAR
  VAR Index : DINT; Lead, Span : LREAL; Ticks : LINT; END_VAR
  Request.Plan.Count := 0;
  Lead := 1.0;  // from the phase's start to the next tick
  FOR Index := 0 TO Path.Count - 1 DO
    Span := Path.Phases[Index].Duration - Lead;
    IF Span < 0.0 THEN
      Lead := -Span;
    ELSE
      Ticks := TRUNC(Span + 1.0);
      PLAN_SEGMENT(Request, Path.Phases[Index].Start, Path.Phases[Index].Jerk, Lead, Ticks);
      Lead := LINT_TO_LREAL(Ticks) - Span;
    END_IF;
  END_FOR;
  PLAN_SEGMENT(Request, Path.Tip, 0.0, Lead, ENDLESS_TICKS);
  Request.Order := FollowPlan;
END_FUNCTION

FUNCTION PLAN_SEGMENT
  VAR_IN_OUT Request : AXIS_REQUEST; Start : PATH_POINT; END_VAR
  VAR_INPUT Jerk, Lead : LREAL; Ticks : LINT; END_VAR
  VAR Point : PATH_POINT; Segment : PROFILE_SEGMENT; END_VAR
  Point := Start;
  POINT_ADVANCE(Point, Jerk, Lead);
  Segment.First.Position := Request.Start.Position + LREAL_TO_LINT(Point.Position * POSITION_SCALE);
  Segment.First.Velocity := TRUNC(Point.Velocity * RATE_SCALE);
  Segment.First.Acceleration := TRUNC(Point.Acceleration * RATE_SCALE);
  Segment.First.JerkSixth := TRUNC(Jerk * (RATE_SCALE / 6.0));
  Segment.Ticks := Ticks;
  Request.Plan.Segments[Request.Plan.Count] := Segment;
  Request.Plan.Count := Request.Plan.Count + 1;
END_FUNCTION
