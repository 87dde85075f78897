(* MC_SetPosition and MC_SetOverride. *)

// Renames the place where the axis is. Nothing moves, and a running move keeps its way.
FUNCTION_BLOCK MC_SetPosition
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT
    Execute : BOOL;
    Position : LREAL;
    Relative : BOOL;
    ExecutionMode : MC_EXECUTION_MODE;
  END_VAR
  VAR_OUTPUT Done, Busy, Error : BOOL; ErrorID : WORD; END_VAR
  VAR Call : BLOCK_CALL; Value : LREAL; Adds, Waits : BOOL; END_VAR
  VAR_TEMP Refusal : WORD; END_VAR

  IF CALL_STARTS(Call, Execute) THEN
    Value := Position;
    Adds := Relative;
    Waits := ExecutionMode = mcQueued;
    NOTE_ERROR(Refusal, ExecutionMode = mcDelayed, MC_UNSUPPORTED_EXECUTION_MODE);
    IF Relative THEN
      CHECK_LENGTH(Refusal, Axis.Config, Position, MC_BAD_POSITION);
    ELSE
      CHECK_POSITION(Refusal, Axis.Config, Position);
    END_IF;
    NOTE_ERROR(Refusal, Axis.State = AXIS_STATE#Homing AND NOT Waits, MC_AXIS_HOMING);
    Call.Busy := TRUE;
  ELSIF Call.Busy THEN
    Refusal := Axis.ErrorID;
  END_IF;

  IF Refusal <> MC_NO_ERROR THEN
    CALL_END(Call, Refusal);
  ELSIF Call.Busy AND NOT (Waits AND Axis.Command.Motion <> AXIS_STATE#Standstill) THEN
    Axis.Shift := ENCODER_LENGTH(Axis.Config, Value)
      + SEL(Adds, -Axis.Report.Generator.Now.Position - Axis.Report.Offset, Axis.Shift);
    Axis.Position := USER_POSITION(Axis, Axis.Report.Measured.Position);
    CALL_END(Call, MC_NO_ERROR);
  END_IF;
  CALL_SHOW(Call := Call, Done => Done, Busy => Busy, Error => Error, ErrorID => ErrorID);
END_FUNCTION_BLOCK

// The factors stay after Enable falls, and after a bad one is refused.
FUNCTION_BLOCK MC_SetOverride
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT Enable : BOOL; VelFactor, AccFactor, JerkFactor : LREAL := 1.0; END_VAR
  VAR_OUTPUT Enabled, Busy, Error : BOOL; ErrorID : WORD; END_VAR
  VAR_TEMP Share : LREAL; END_VAR

  ErrorID := MC_NO_ERROR;
  IF Enable THEN
    NOTE_ERROR(ErrorID, NOT (VelFactor >= 0.0 AND VelFactor <= 1.0), MC_BAD_VELOCITY_FACTOR);
    NOTE_ERROR(ErrorID, NOT IN_RANGE_OF(AccFactor, 1.0), MC_BAD_ACCELERATION_FACTOR);
    NOTE_ERROR(ErrorID, NOT IN_RANGE_OF(JerkFactor, 1.0), MC_BAD_JERK_FACTOR);
  END_IF;
  Error := ErrorID <> MC_NO_ERROR;
  Enabled := Enable AND NOT Error;
  Busy := Enabled;

  Share := SEL(VelFactor < LEAST_SHARE, VelFactor, 0.0);
  IF Enabled AND (Share <> Axis.Override.Velocity OR AccFactor <> Axis.Override.Acceleration
                  OR JerkFactor <> Axis.Override.Jerk) THEN
    Axis.Override.Velocity := Share;
    Axis.Override.Acceleration := AccFactor;
    Axis.Override.Jerk := JerkFactor;
    IF Axis.Command.Move.Kind <> NoMove AND Axis.Command.Move.Kind <> ToRest
      AND NOT Axis.Report.Halted THEN
      Axis.Command.Move.Unplanned := TRUE;
    END_IF;
  END_IF;
END_FUNCTION_BLOCK
