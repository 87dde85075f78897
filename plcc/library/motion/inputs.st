(* Checking the blocks' inputs, and converting between the user's units and the encoder's.
   Each check notes a reason in Refusal, unless there is one already. *)

TYPE
  MC_BUFFER_MODE : (mcAborting, mcBuffered, mcBlendingLow, mcBlendingPrevious, mcBlendingNext,
                    mcBlendingHigh);
  MC_DIRECTION : (mcShortestWay, mcPositiveDirection, mcNegativeDirection, mcCurrentDirection);
  MC_EXECUTION_MODE : (mcImmediately, mcDelayed, mcQueued);
  MC_SOURCE : (mcSetValue, mcActualValue, mcCommandedValue);

  // In the user's units.
  MOVE_RATES : STRUCT
    Velocity, Acceleration, Deceleration, Jerk : LREAL;
  END_STRUCT;
END_TYPE

VAR_GLOBAL CONSTANT
  SECONDS_PER_TICK : LREAL := 0.001;
  LEAST_SHARE : LREAL := 1.0E-6;        // of an axis's limit; any less is lost in the fixed point
  FURTHEST_POSITION : LREAL := 4.0E15;  // with its fraction bits, still exact as an LREAL
END_VAR

FUNCTION RATES_OF : MOVE_RATES
  VAR_INPUT Velocity, Acceleration, Deceleration, Jerk : LREAL; END_VAR
  RATES_OF.Velocity := Velocity;
  RATES_OF.Acceleration := Acceleration;
  RATES_OF.Deceleration := Deceleration;
  RATES_OF.Jerk := Jerk;
END_FUNCTION

FUNCTION RATES_DIFFER : BOOL
  VAR_IN_OUT One, Other : MOVE_RATES; END_VAR
  RATES_DIFFER := One.Velocity <> Other.Velocity OR One.Acceleration <> Other.Acceleration
    OR One.Deceleration <> Other.Deceleration OR One.Jerk <> Other.Jerk;
END_FUNCTION

// NaN fails every comparison, so it is in no range.
FUNCTION IN_RANGE_OF : BOOL
  VAR_INPUT Value, Most : LREAL; END_VAR
  IN_RANGE_OF := Value >= Most * LEAST_SHARE AND Value <= Most;
END_FUNCTION

FUNCTION CHECK_BRAKING
  VAR_IN_OUT Refusal : WORD; Config : AXIS_CONFIG; Rates : MOVE_RATES; END_VAR
  VAR_INPUT Steepest : LREAL; END_VAR
  NOTE_ERROR(Refusal, NOT IN_RANGE_OF(Rates.Deceleration, Steepest), MC_BAD_DECELERATION);
  NOTE_ERROR(Refusal, NOT (Rates.Jerk = 0.0 OR IN_RANGE_OF(Rates.Jerk, Config.MaxJerk)),
             MC_BAD_JERK);
END_FUNCTION

FUNCTION CHECK_RAMPS
  VAR_IN_OUT Refusal : WORD; Config : AXIS_CONFIG; Rates : MOVE_RATES; END_VAR
  NOTE_ERROR(Refusal, NOT IN_RANGE_OF(Rates.Acceleration, Config.MaxAcceleration),
             MC_BAD_ACCELERATION);
  CHECK_BRAKING(Refusal, Config, Rates, Config.MaxAcceleration);
END_FUNCTION

FUNCTION CHECK_RATES
  VAR_IN_OUT Refusal : WORD; Config : AXIS_CONFIG; Rates : MOVE_RATES; END_VAR
  NOTE_ERROR(Refusal, NOT IN_RANGE_OF(Rates.Velocity, Config.MaxVelocity), MC_BAD_VELOCITY);
  CHECK_RAMPS(Refusal, Config, Rates);
END_FUNCTION

FUNCTION CHECK_LENGTH
  VAR_IN_OUT Refusal : WORD; Config : AXIS_CONFIG; END_VAR
  VAR_INPUT Length : LREAL; Reason : WORD; END_VAR
  NOTE_ERROR(Refusal, NOT (ABS(Length * Config.PositionPerUnit) <= FURTHEST_POSITION), Reason);
END_FUNCTION

FUNCTION CHECK_POSITION
  VAR_IN_OUT Refusal : WORD; Config : AXIS_CONFIG; END_VAR
  VAR_INPUT Position : LREAL; END_VAR
  CHECK_LENGTH(Refusal, Config, Position, MC_BAD_POSITION);
  NOTE_ERROR(Refusal, Config.Modulo > 0.0 AND (Position < 0.0 OR Position > Config.Modulo),
             MC_BAD_POSITION);
END_FUNCTION

// Motion away from a limit is allowed, and motion further in is not.
FUNCTION CHECK_TRAVEL
  VAR_IN_OUT Refusal : WORD; Axis : AXIS_REF; END_VAR
  VAR_INPUT Start, Target : LINT; END_VAR
  IF Target > Start THEN
    CHECK_WAY(Refusal, Axis, Target, FALSE);
  ELSIF Target < Start THEN
    CHECK_WAY(Refusal, Axis, Target, TRUE);
  END_IF;
END_FUNCTION

FUNCTION CHECK_WAY
  VAR_IN_OUT Refusal : WORD; Axis : AXIS_REF; END_VAR
  VAR_INPUT Target : LINT; Backward : BOOL; END_VAR
  NOTE_ERROR(Refusal, TRUE, SEL(Backward, Axis.Report.PositiveLimit, Axis.Report.NegativeLimit));
  NOTE_ERROR(Refusal, NOT Backward AND NOT Axis.Request.Permits.Positive, MC_POSITIVE_DISABLED);
  NOTE_ERROR(Refusal, Backward AND NOT Axis.Request.Permits.Negative, MC_NEGATIVE_DISABLED);
  NOTE_ERROR(Refusal, SOFT_ROOM(Axis, Target, Backward) < -SOFT_LIMIT_SLACK / 2,
             SOFT_LIMIT_AHEAD(Axis, Backward));
END_FUNCTION

// The ErrorID of the soft limit that way, if soft limits apply.
FUNCTION SOFT_LIMIT_AHEAD : WORD
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT Backward : BOOL; END_VAR
  IF Axis.Homed AND Axis.Config.SoftLimits THEN
    SOFT_LIMIT_AHEAD := SEL(Backward, MC_SOFT_LIMIT_POSITIVE, MC_SOFT_LIMIT_NEGATIVE);
  END_IF;
END_FUNCTION

FUNCTION SOFT_ROOM : LINT
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT Position : LINT; Backward : BOOL; END_VAR
  SOFT_ROOM := SEL(Backward, Axis.Config.SoftMax - (Position + Axis.Report.Offset),
                   Position + Axis.Report.Offset - Axis.Config.SoftMin);
END_FUNCTION

FUNCTION SPEED_CAP : LREAL
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  IF Axis.Report.OnLimit2 THEN
    SPEED_CAP := Axis.Config.ReleaseVelocity;
  ELSE
    SPEED_CAP := SEL(Axis.Homed, Axis.Config.UnhomedVelocity, Axis.Config.MaxVelocity);
  END_IF;
END_FUNCTION
