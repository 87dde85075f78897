(* Finds home by the axis's own method and speeds, and calls that place Position. *)

FUNCTION_BLOCK MC_Home
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT Execute : BOOL; Position : LREAL; BufferMode : MC_BUFFER_MODE; END_VAR
  VAR_OUTPUT Done, Busy, Active, CommandAborted, Error : BOOL; ErrorID : WORD; END_VAR
  VAR Call : BLOCK_CALL; Home : LREAL; END_VAR
  VAR_TEMP Refusal : WORD; END_VAR

  IF CALL_STARTS(Call, Execute) THEN
    Home := Position;
    CHECK_POSITION(Refusal, Axis.Config, Home);
    CALL_SUBMIT(Call, Axis, AXIS_STATE#Homing, BufferMode, FALSE, Refusal);
  END_IF;
  IF CALL_IS_DUE(Call, Axis) THEN
    NOTE_ERROR(Refusal, Axis.Report.OnLimit2, Axis.Report.NegativeLimit);
    NOTE_ERROR(Refusal, Axis.Report.OnLimit2, Axis.Report.PositiveLimit);
    IF CALL_ACCEPTED(Call, Axis, Refusal) THEN
      Axis.Request.Order := FindHome;
      Axis.Request.HomePosition := ENCODER_LENGTH(Axis.Config, Home);
      Axis.Homed := FALSE;
    END_IF;
  END_IF;
  CALL_FOLLOW(Call := Call, Command := Axis.Command, Done => Done, Busy => Busy, Active => Active,
              Aborted => CommandAborted, Error => Error, ErrorID => ErrorID);
END_FUNCTION_BLOCK
