(* Checking the blocks' inputs, and converting them to counts and ticks.
   Each function notes a reason in Refusal, unless there is one already. *)

TYPE
  MC_BUFFER_MODE : (mcAborting, mcBuffered, mcBlendingLow, mcBlendingPrevious, mcBlendingNext,
                    mcBlendingHigh);
  MC_DIRECTION : (mcShortestWay, mcPositiveDirection, mcNegativeDirection, mcCurrentDirection);
END_TYPE

VAR_GLOBAL CONSTANT
  SECONDS_PER_TICK : LREAL := 0.001;
  LEAST_SHARE : LREAL := 1.0E-6;       // of an axis's limit; any less is lost in the fixed point
  FURTHEST_POSITION : LREAL := 4.0E15;  // with its fraction bits, still exact as an LREAL
END_VAR

// NaN fails every comparison, so it is in no range.
FUNCTION IN_RANGE_OF : BOOL
  VAR_INPUT Value, Most : LREAL; END_VAR
  IN_RANGE_OF := Value >= Most * LEAST_SHARE AND Value <= Most;
END_FUNCTION

FUNCTION TAKE_POSITION : LINT
  VAR_IN_OUT Refusal : WORD; Config : AXIS_CONFIG; END_VAR
  VAR_INPUT Position : LREAL; END_VAR
  VAR Scaled : LREAL; END_VAR
  Scaled := Position * Config.PositionPerUnit;
  IF ABS(Scaled) <= FURTHEST_POSITION THEN
    TAKE_POSITION := LREAL_TO_LINT(Scaled);
  ELSE
    NOTE_ERROR(Refusal, TRUE, MC_BAD_POSITION);
  END_IF;
END_FUNCTION

// What a stop needs. Dynamics changes only if nothing is refused.
FUNCTION TAKE_BRAKING
  VAR_IN_OUT Refusal : WORD; Axis : AXIS_REF; Dynamics : PATH_DYNAMICS; END_VAR
  VAR_INPUT Deceleration, MaxDeceleration, Jerk : LREAL; END_VAR
  VAR PerTick : LREAL; END_VAR
  NOTE_ERROR(Refusal, NOT IN_RANGE_OF(Deceleration, MaxDeceleration), MC_BAD_DECELERATION);
  NOTE_ERROR(Refusal, NOT (Jerk = 0.0 OR IN_RANGE_OF(Jerk, Axis.Config.MaxJerk)), MC_BAD_JERK);
  IF Refusal = MC_NO_ERROR THEN
    PerTick := VELOCITY_SCALE(Axis.Config);
    Dynamics.TopSpeed := SPEED_CAP(Axis) * PerTick;
    Dynamics.Deceleration := Deceleration * PerTick * SECONDS_PER_TICK;
    Dynamics.Jerk := Jerk * PerTick * (SECONDS_PER_TICK * SECONDS_PER_TICK);
    Dynamics.InverseJerk := 0.0;
    IF Jerk > 0.0 THEN
      Dynamics.InverseJerk := 1.0 / Dynamics.Jerk;
    END_IF;
  END_IF;
END_FUNCTION

// What a move needs. Dynamics changes only if nothing is refused.
FUNCTION TAKE_DYNAMICS
  VAR_IN_OUT Refusal : WORD; Axis : AXIS_REF; Dynamics : PATH_DYNAMICS; END_VAR
  VAR_INPUT Velocity, Acceleration, Deceleration, Jerk : LREAL; END_VAR
  VAR PerTick : LREAL; END_VAR
  NOTE_ERROR(Refusal, NOT IN_RANGE_OF(Velocity, Axis.Config.MaxVelocity), MC_BAD_VELOCITY);
  NOTE_ERROR(Refusal, NOT IN_RANGE_OF(Acceleration, Axis.Config.MaxAcceleration),
             MC_BAD_ACCELERATION);
  TAKE_BRAKING(Refusal, Axis, Dynamics, Deceleration, Axis.Config.MaxAcceleration, Jerk);
  IF Refusal = MC_NO_ERROR THEN
    PerTick := VELOCITY_SCALE(Axis.Config);
    Dynamics.Velocity := MIN(Velocity * PerTick, Dynamics.TopSpeed);
    Dynamics.Acceleration := Acceleration * PerTick * SECONDS_PER_TICK;
  END_IF;
END_FUNCTION

// From units per second to counts per tick.
FUNCTION VELOCITY_SCALE : LREAL
  VAR_IN_OUT Config : AXIS_CONFIG; END_VAR
  VELOCITY_SCALE := Config.PositionPerUnit * (SECONDS_PER_TICK / POSITION_SCALE);
END_FUNCTION

FUNCTION SPEED_CAP : LREAL
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  IF Axis.Report.OnLimit2 THEN
    SPEED_CAP := Axis.Config.ReleaseVelocity;
  ELSE
    SPEED_CAP := SEL(Axis.Homed, Axis.Config.UnhomedVelocity, Axis.Config.MaxVelocity);
  END_IF;
END_FUNCTION

// Motion away from a limit is allowed, and motion further in is not.
FUNCTION CHECK_WAY
  VAR_IN_OUT Refusal : WORD; Axis : AXIS_REF; END_VAR
  VAR_INPUT Forward, Backward : BOOL; END_VAR
  NOTE_ERROR(Refusal, Forward, Axis.Report.PositiveLimit);
  NOTE_ERROR(Refusal, Backward, Axis.Report.NegativeLimit);
  NOTE_ERROR(Refusal, Forward AND NOT Axis.Request.Permits.Positive, MC_POSITIVE_DISABLED);
  NOTE_ERROR(Refusal, Backward AND NOT Axis.Request.Permits.Negative, MC_NEGATIVE_DISABLED);
END_FUNCTION
