(* Moves a homed axis to Position, from rest or from any other move. *)

FUNCTION_BLOCK MC_MoveAbsolute
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT
    Execute, ContinuousUpdate : BOOL;
    Position, Velocity, Acceleration, Deceleration, Jerk : LREAL;
    Direction : MC_DIRECTION;
    BufferMode : MC_BUFFER_MODE;
  END_VAR
  VAR_OUTPUT Done, Busy, Active, CommandAborted, Error : BOOL; ErrorID : WORD; END_VAR
  VAR Call : BLOCK_CALL; END_VAR
  VAR_TEMP Refusal : WORD; Target, Distance : LINT; Dynamics : PATH_DYNAMICS; END_VAR

  IF CALL_STARTS(Call, Execute) THEN
    Refusal := STATE_REFUSAL(Axis.State, AXIS_STATE#DiscreteMotion);
    NOTE_ERROR(Refusal, ContinuousUpdate, MC_UNSUPPORTED_CONTINUOUS_UPDATE);
    NOTE_ERROR(Refusal, Direction <> mcShortestWay, MC_UNSUPPORTED_DIRECTION);
    NOTE_ERROR(Refusal, BufferMode <> mcAborting, MC_UNSUPPORTED_BUFFER_MODE);
    Target := TAKE_POSITION(Refusal, Axis.Config, Position);
    TAKE_DYNAMICS(Refusal, Axis, Dynamics, Velocity, Acceleration, Deceleration, Jerk);
    NOTE_ERROR(Refusal, NOT Axis.Homed, MC_AXIS_NOT_HOMED);
    IF Axis.Config.SoftLimits THEN
      NOTE_ERROR(Refusal, Target < Axis.Config.SoftMin, MC_SOFT_LIMIT_NEGATIVE);
      NOTE_ERROR(Refusal, Target > Axis.Config.SoftMax, MC_SOFT_LIMIT_POSITIVE);
    END_IF;
    Target := Target - Axis.Report.Offset;
    Distance := Target - PREDICTED_POSITION(Axis);
    CHECK_WAY(Refusal, Axis, Distance > 0, Distance < 0);
    IF CALL_ACCEPTED(Call, Axis, AXIS_STATE#DiscreteMotion, Refusal) THEN
      PLAN_MOVE(Axis, Dynamics, Target);
    END_IF;
  END_IF;
  CALL_FOLLOW(Call := Call, Command := Axis.Command, Done => Done, Busy => Busy, Active => Active,
              Aborted => CommandAborted, Error => Error, ErrorID => ErrorID);
END_FUNCTION_BLOCK
