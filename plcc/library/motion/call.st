(* One block's side of a command, and the rules for Done, Busy, CommandAborted and Error.

   A motion block is written in three steps:

     CALL_STARTS or CALL_UPDATES   read the inputs, check them, and CALL_SUBMIT or CALL_AMEND
     CALL_IS_DUE                   check them against where the axis is now; if CALL_ACCEPTED, go
     CALL_FOLLOW                   give the outputs

   A refusal at any step fails the block alone, and whatever is running runs on. *)

TYPE
  CALL_STAGE : (CallSettled, CallNew, CallAmended, CallQueued);

  // At most one of Busy, Done, Aborted and Error is TRUE.
  BLOCK_CALL : STRUCT
    Ticket : UDINT;
    Stage : CALL_STAGE;
    Motion : AXIS_STATE;
    Execute : BOOL;
    Updating : BOOL;    // ContinuousUpdate has been TRUE since the edge
    TakingOver : BOOL;  // from a block that may already have shown Active in this scan
    Busy, Done, Aborted, Error : BOOL;
    ErrorID : WORD;
  END_STRUCT;
END_TYPE

// TRUE at a rising edge of Execute. A result has shown for a call by now, and goes with Execute.
FUNCTION CALL_STARTS : BOOL
  VAR_IN_OUT Call : BLOCK_CALL; END_VAR
  VAR_INPUT Execute : BOOL; END_VAR
  CALL_STARTS := Execute AND NOT Call.Execute;
  IF NOT (Execute AND Call.Execute) THEN
    Call.Done := FALSE;
    Call.Aborted := FALSE;
    Call.Error := FALSE;
    Call.ErrorID := MC_NO_ERROR;
  END_IF;
  Call.Execute := Execute;
END_FUNCTION

// Whether to read the inputs again. A command that the servo has given up stays given up.
FUNCTION CALL_UPDATES : BOOL
  VAR_IN_OUT Call : BLOCK_CALL; Axis : AXIS_REF; END_VAR
  VAR_INPUT ContinuousUpdate : BOOL; END_VAR
  Call.Updating := Call.Updating AND ContinuousUpdate;
  CALL_UPDATES := Call.Updating AND Call.Busy AND (COMMAND_WAITS(Axis.Command, Call.Ticket)
    OR (COMMAND_RUNS(Axis.Command, Call.Ticket) AND NOT Axis.Report.Halted));
END_FUNCTION

// Ask for the axis, at once or after the running command.
FUNCTION CALL_SUBMIT
  VAR_IN_OUT Call : BLOCK_CALL; Axis : AXIS_REF; END_VAR
  VAR_INPUT
    Motion : AXIS_STATE; BufferMode : MC_BUFFER_MODE; ContinuousUpdate : BOOL; BadInput : WORD;
  END_VAR
  VAR Queues : BOOL; Refusal : WORD; END_VAR
  CALL_WITHDRAW(Call, Axis, MC_NO_ERROR);
  Queues := BufferMode = mcBuffered AND Axis.Command.Motion <> AXIS_STATE#Standstill;
  Refusal := STATE_REFUSAL(Axis, Motion, Queues);
  NOTE_ERROR(Refusal, BufferMode <> mcAborting AND BufferMode <> mcBuffered,
             MC_UNSUPPORTED_BUFFER_MODE);
  NOTE_ERROR(Refusal, TRUE, BadInput);
  NOTE_ERROR(Refusal, Queues AND Axis.Command.NextMotion <> AXIS_STATE#Standstill, MC_BUFFER_FULL);
  Call.Motion := Motion;
  Call.Updating := ContinuousUpdate;
  Call.Busy := TRUE;
  IF Refusal <> MC_NO_ERROR THEN
    CALL_END(Call, Refusal);
  ELSIF Queues THEN
    Call.Stage := CallQueued;
    Call.Ticket := COMMAND_DRAW(Axis.Command);
    Axis.Command.NextTicket := Call.Ticket;
    Axis.Command.NextMotion := Motion;
  ELSE
    Call.Stage := CallNew;
  END_IF;
END_FUNCTION

// The inputs of a running or buffered command have changed.
FUNCTION CALL_AMEND
  VAR_IN_OUT Call : BLOCK_CALL; Axis : AXIS_REF; END_VAR
  VAR_INPUT BadInput : WORD; END_VAR
  IF BadInput <> MC_NO_ERROR THEN
    CALL_REFUSE(Call, Axis, BadInput);
  ELSIF Call.Stage <> CallQueued THEN
    Call.Stage := CallAmended;
  END_IF;
END_FUNCTION

FUNCTION CALL_IS_DUE : BOOL
  VAR_IN_OUT Call : BLOCK_CALL; Axis : AXIS_REF; END_VAR
  IF Call.Stage = CallQueued THEN
    CALL_IS_DUE := COMMAND_RUNS(Axis.Command, Call.Ticket);
  ELSE
    CALL_IS_DUE := Call.Stage <> CallSettled;
  END_IF;
END_FUNCTION

// Take over the axis, unless there is a Refusal.
FUNCTION CALL_ACCEPTED : BOOL
  VAR_IN_OUT Call : BLOCK_CALL; Axis : AXIS_REF; END_VAR
  VAR_INPUT Refusal : WORD; END_VAR
  CALL_ACCEPTED := Refusal = MC_NO_ERROR;
  IF Refusal <> MC_NO_ERROR THEN
    CALL_REFUSE(Call, Axis, Refusal);
  ELSIF Call.Stage = CallNew THEN
    Call.TakingOver := Axis.Command.Motion <> AXIS_STATE#Standstill
      AND Axis.Command.Ticket <> Call.Ticket;
    COMMAND_BEGIN(Axis, Call.Motion);
    Call.Ticket := Axis.Command.Ticket;
  ELSE
    COMMAND_CLEAR(Axis);
  END_IF;
  Call.Stage := CallSettled;
END_FUNCTION

FUNCTION CALL_REFUSE
  VAR_IN_OUT Call : BLOCK_CALL; Axis : AXIS_REF; END_VAR
  VAR_INPUT Refusal : WORD; END_VAR
  CALL_WITHDRAW(Call, Axis, Refusal);
  CALL_END(Call, Refusal);
END_FUNCTION

// Take back a buffered command. If its turn has come, the one before it is gone: so halt.
FUNCTION CALL_WITHDRAW
  VAR_IN_OUT Call : BLOCK_CALL; Axis : AXIS_REF; END_VAR
  VAR_INPUT Reason : WORD; END_VAR
  IF Call.Stage = CallQueued AND COMMAND_WAITS(Axis.Command, Call.Ticket) THEN
    Axis.Command.NextMotion := AXIS_STATE#Standstill;
  ELSIF Call.Stage = CallQueued AND COMMAND_RUNS(Axis.Command, Call.Ticket) THEN
    COMMAND_CLEAR(Axis);
    Axis.Command.Motion := AXIS_STATE#DiscreteMotion;
    Axis.Command.Outcome := Reason;
    Axis.Request.Order := StopQuickly;
    AXIS_UPDATE_STATE(Axis);
  END_IF;
  Call.Stage := CallSettled;
END_FUNCTION

FUNCTION CALL_END
  VAR_IN_OUT Call : BLOCK_CALL; END_VAR
  VAR_INPUT ErrorID : WORD; END_VAR
  Call.Busy := FALSE;
  Call.Done := ErrorID = MC_NO_ERROR;
  Call.Error := NOT Call.Done;
  Call.ErrorID := ErrorID;
END_FUNCTION

// Give the block's outputs, after looking at what has become of its command.
FUNCTION CALL_FOLLOW
  VAR_IN_OUT Call : BLOCK_CALL; Command : AXIS_COMMAND; END_VAR
  VAR_OUTPUT Done, Busy, Active, Aborted, Error : BOOL; ErrorID : WORD; END_VAR
  VAR Runs : BOOL; END_VAR
  Runs := Call.Busy AND COMMAND_RUNS(Command, Call.Ticket);
  IF Call.Busy AND NOT (Runs OR COMMAND_WAITS(Command, Call.Ticket)) THEN
    IF Command.Results[Call.Ticket MOD 8].Ticket = Call.Ticket THEN
      CALL_END(Call, Command.Results[Call.Ticket MOD 8].ErrorID);
    ELSE
      Call.Busy := FALSE;
      Call.Aborted := TRUE;
    END_IF;
  END_IF;
  Active := Runs AND NOT Call.TakingOver;
  Call.TakingOver := FALSE;
  Aborted := Call.Aborted;
  CALL_SHOW(Call := Call, Done => Done, Busy => Busy, Error => Error, ErrorID => ErrorID);
END_FUNCTION

// The outputs of a block that draws no ticket.
FUNCTION CALL_SHOW
  VAR_IN_OUT Call : BLOCK_CALL; END_VAR
  VAR_OUTPUT Done, Busy, Error : BOOL; ErrorID : WORD; END_VAR
  Done := Call.Done;
  Busy := Call.Busy;
  Error := Call.Error;
  ErrorID := Call.ErrorID;
END_FUNCTION
