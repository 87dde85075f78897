(* Stops the axis, and refuses all motion until it is at rest and Execute is FALSE. *)

FUNCTION_BLOCK MC_Stop
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT Execute : BOOL; Deceleration, Jerk : LREAL; END_VAR
  VAR_OUTPUT Done, Busy, CommandAborted, Error : BOOL; ErrorID : WORD; END_VAR
  VAR Call : BLOCK_CALL; Holding : BOOL; END_VAR
  VAR_TEMP Rates : MOVE_RATES; END_VAR

  IF CALL_STARTS(Call, Execute) THEN
    Rates := RATES_OF(0.0, 0.0, Deceleration, Jerk);
    IF STOP_ACCEPTED(Call, Axis, Rates) THEN
      MOVE_BEGIN(Axis.Command, ToRest, 0, Rates);
      STOP_HOLD(Axis, 1);
      Holding := TRUE;
    END_IF;
  ELSIF Holding AND NOT Execute THEN
    STOP_HOLD(Axis, -1);
    Holding := FALSE;
  END_IF;
  CALL_FOLLOW(Call := Call, Command := Axis.Command, Done => Done, Busy => Busy,
              Aborted => CommandAborted, Error => Error, ErrorID => ErrorID);
END_FUNCTION_BLOCK

// A Deceleration of 0 becomes that of a quick stop.
FUNCTION STOP_ACCEPTED : BOOL
  VAR_IN_OUT Call : BLOCK_CALL; Axis : AXIS_REF; Rates : MOVE_RATES; END_VAR
  VAR Refusal : WORD; END_VAR
  IF Rates.Deceleration = 0.0 THEN
    Rates.Deceleration := Axis.Config.MaxStopDeceleration;
  END_IF;
  CHECK_BRAKING(Refusal, Axis.Config, Rates, Axis.Config.MaxStopDeceleration);
  CALL_SUBMIT(Call, Axis, AXIS_STATE#Stopping, mcAborting, FALSE, Refusal);
  IF CALL_IS_DUE(Call, Axis) THEN
    STOP_ACCEPTED := CALL_ACCEPTED(Call, Axis, MC_NO_ERROR);
  END_IF;
END_FUNCTION

FUNCTION STOP_HOLD
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT More : DINT; END_VAR
  Axis.Command.HeldStops := Axis.Command.HeldStops + More;
  AXIS_UPDATE_STATE(Axis);
END_FUNCTION
