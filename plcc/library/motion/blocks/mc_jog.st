(* Runs while one of two buttons is held. Neither, or both, ramps to rest, and so does a call that
   is missed, since a block that does not run cannot see its button let go. *)

FUNCTION_BLOCK MC_Jog
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT
    JogForward, JogBackward : BOOL;
    Velocity, Acceleration, Deceleration, Jerk : LREAL;
  END_VAR
  VAR_OUTPUT Done, Busy, Active, CommandAborted, Error : BOOL; ErrorID : WORD; END_VAR
  VAR Call : BLOCK_CALL; Backward : BOOL; END_VAR
  VAR_TEMP Refusal : WORD; Rates : MOVE_RATES; END_VAR

  IF JogBackward <> Backward THEN  // straight from one button to the other is a new command
    Call.Execute := FALSE;
    Backward := JogBackward;
  END_IF;
  IF CALL_STARTS(Call, JogForward XOR JogBackward) THEN
    Rates := RATES_OF(Velocity, Acceleration, Deceleration, Jerk);
    CHECK_RATES(Refusal, Axis.Config, Rates);
    NOTE_ERROR(Refusal, TRUE, RUN_REFUSAL(Axis, Backward));
    CALL_SUBMIT(Call, Axis, AXIS_STATE#ContinuousMotion, mcAborting, FALSE, Refusal);
  END_IF;
  IF CALL_IS_DUE(Call, Axis) THEN
    CALL_ACCEPTED(Call, Axis, MC_NO_ERROR);
    Rates.Velocity := MIRRORED(Backward, Velocity);
    MOVE_BEGIN(Axis.Command, Jogging, 0, Rates);
  END_IF;

  // The button that started the motion must still be held. If the other was refused, it is not.
  IF COMMAND_RUNS(Axis.Command, Call.Ticket) THEN
    Axis.Command.Move.JogScans := SEL(Call.Execute AND NOT Call.Error, 0, TASK_SCANS);
  END_IF;
  CALL_FOLLOW(Call := Call, Command := Axis.Command, Done => Done, Busy => Busy, Active => Active,
              Aborted => CommandAborted, Error => Error, ErrorID => ErrorID);
END_FUNCTION_BLOCK

// At the end of each scan.
FUNCTION JOG_WATCH
  VAR_IN_OUT Command : AXIS_COMMAND; END_VAR
  IF Command.Move.JogScans > 0 THEN
    Command.Move.JogScans := Command.Move.JogScans - 1;
  ELSIF Command.Move.Kind = Jogging THEN
    MOVE_BEGIN(Command, ToRest, 0, Command.Move.Rates);
  END_IF;
END_FUNCTION
