(* Stops the axis, and refuses all motion until it is at rest and Execute is FALSE. *)

FUNCTION_BLOCK MC_Stop
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT Execute : BOOL; Deceleration, Jerk : LREAL; END_VAR
  VAR_OUTPUT Done, Busy, CommandAborted, Error : BOOL; ErrorID : WORD; END_VAR
  VAR Call : BLOCK_CALL; Holding : BOOL; END_VAR
  VAR_TEMP Refusal : WORD; Quickest, Rate : LREAL; Dynamics : PATH_DYNAMICS; END_VAR

  IF CALL_STARTS(Call, Execute) THEN
    Refusal := STATE_REFUSAL(Axis.State, AXIS_STATE#Stopping);
    Quickest := Axis.Config.MaxStopDeceleration;
    Rate := SEL(Deceleration = 0.0, Deceleration, Quickest);
    TAKE_BRAKING(Refusal, Axis, Dynamics, Rate, Quickest, Jerk);
    IF CALL_ACCEPTED(Call, Axis, AXIS_STATE#Stopping, Refusal) THEN
      PLAN_STOP(Axis, Dynamics);
      Holding := TRUE;
      Axis.Command.HeldStops := Axis.Command.HeldStops + 1;
    END_IF;
  ELSIF Holding AND NOT Execute THEN
    Holding := FALSE;
    Axis.Command.HeldStops := Axis.Command.HeldStops - 1;
    AXIS_UPDATE_STATE(Axis);
  END_IF;
  CALL_FOLLOW(Call := Call, Command := Axis.Command, Done => Done, Busy => Busy,
              Aborted => CommandAborted, Error => Error, ErrorID => ErrorID);
END_FUNCTION_BLOCK
