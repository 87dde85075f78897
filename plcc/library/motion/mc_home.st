(* Finds home by the axis's own method and speeds, and calls that place Position. *)

FUNCTION_BLOCK MC_Home
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT Execute : BOOL; Position : LREAL; BufferMode : MC_BUFFER_MODE; END_VAR
  VAR_OUTPUT Done, Busy, Active, CommandAborted, Error : BOOL; ErrorID : WORD; END_VAR
  VAR Call : BLOCK_CALL; END_VAR
  VAR_TEMP Refusal : WORD; Home : LINT; END_VAR

  IF CALL_STARTS(Call, Execute) THEN
    Refusal := STATE_REFUSAL(Axis.State, AXIS_STATE#Homing);
    NOTE_ERROR(Refusal, BufferMode <> mcAborting, MC_UNSUPPORTED_BUFFER_MODE);
    Home := TAKE_POSITION(Refusal, Axis.Config, Position);
    NOTE_ERROR(Refusal, Axis.Report.OnLimit2, Axis.Report.NegativeLimit);
    NOTE_ERROR(Refusal, Axis.Report.OnLimit2, Axis.Report.PositiveLimit);
    IF CALL_ACCEPTED(Call, Axis, AXIS_STATE#Homing, Refusal) THEN
      Axis.Request.Order := AXIS_ORDER#FindHome;
      Axis.Request.HomePosition := Home;
      Axis.Homed := FALSE;
    END_IF;
  END_IF;
  CALL_FOLLOW(Call := Call, Command := Axis.Command, Done => Done, Busy => Busy, Active => Active,
              Aborted => CommandAborted, Error => Error, ErrorID => ErrorID);
END_FUNCTION_BLOCK
