(* The axis's state machine, and the rules for Done, Busy, CommandAborted and Error.

   Every accepted command draws a ticket. Its block is busy until that ticket has ended, or until
   the axis has moved on to another. *)

TYPE
  AXIS_COMMAND : STRUCT
    Ticket : UDINT;
    Motion : AXIS_STATE := AXIS_STATE#Standstill;  // the state that the running command gives
    Outcome : WORD;                                // its ErrorID, if it runs to its end
    EndedTicket : UDINT;
    EndedWith : WORD;
    HeldStops : DINT;                              // MC_Stop blocks whose Execute is still TRUE
  END_STRUCT;

  // One block's side of a command. At most one of Busy, Done, Aborted and Error is TRUE.
  BLOCK_CALL : STRUCT
    Ticket : UDINT;
    Execute : BOOL;
    TakingOver : BOOL;  // from a block that may already have shown Active in this scan
    Busy, Done, Aborted, Error : BOOL;
    ErrorID : WORD;
  END_STRUCT;
END_TYPE

FUNCTION AXIS_UPDATE_STATE
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  IF Axis.Fault THEN
    Axis.State := AXIS_STATE#ErrorStop;
  ELSIF NOT (Axis.Request.Permits.Power AND Axis.Report.Powered) THEN
    Axis.State := AXIS_STATE#Disabled;
  ELSIF Axis.Command.HeldStops > 0 THEN
    Axis.State := AXIS_STATE#Stopping;
  ELSE
    Axis.State := Axis.Command.Motion;
  END_IF;
END_FUNCTION

// Why a command may not take the axis from its state to Motion.
FUNCTION STATE_REFUSAL : WORD
  VAR_INPUT State, Motion : AXIS_STATE; END_VAR
  IF State = AXIS_STATE#ErrorStop THEN
    STATE_REFUSAL := MC_AXIS_IN_ERROR_STOP;
  ELSIF State = AXIS_STATE#Disabled THEN
    STATE_REFUSAL := MC_AXIS_DISABLED;
  ELSIF Motion = AXIS_STATE#Stopping THEN
    STATE_REFUSAL := MC_NO_ERROR;
  ELSIF State = AXIS_STATE#Stopping THEN
    STATE_REFUSAL := MC_AXIS_STOPPING;
  ELSIF State = AXIS_STATE#Homing THEN
    STATE_REFUSAL := MC_AXIS_HOMING;
  ELSIF Motion = AXIS_STATE#Homing AND State <> AXIS_STATE#Standstill THEN
    STATE_REFUSAL := MC_AXIS_MOVING;
  END_IF;
END_FUNCTION

FUNCTION COMMAND_BEGIN
  VAR_IN_OUT Command : AXIS_COMMAND; END_VAR
  VAR_INPUT Motion : AXIS_STATE; END_VAR
  Command.Ticket := Command.Ticket + 1;
  Command.Motion := Motion;
  Command.Outcome := MC_NO_ERROR;
END_FUNCTION

FUNCTION COMMAND_END
  VAR_IN_OUT Command : AXIS_COMMAND; END_VAR
  VAR_INPUT ErrorID : WORD; END_VAR
  Command.EndedTicket := Command.Ticket;
  Command.EndedWith := ErrorID;
  Command.Motion := AXIS_STATE#Standstill;
END_FUNCTION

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

FUNCTION CALL_END
  VAR_IN_OUT Call : BLOCK_CALL; END_VAR
  VAR_INPUT ErrorID : WORD; END_VAR
  Call.Busy := FALSE;
  Call.Done := ErrorID = MC_NO_ERROR;
  Call.Error := NOT Call.Done;
  Call.ErrorID := ErrorID;
END_FUNCTION

// Take over the axis. A refusal fails the block alone, and whatever is running runs on.
FUNCTION CALL_ACCEPTED : BOOL
  VAR_IN_OUT Call : BLOCK_CALL; Axis : AXIS_REF; END_VAR
  VAR_INPUT Motion : AXIS_STATE; Refusal : WORD; END_VAR
  CALL_ACCEPTED := Refusal = MC_NO_ERROR;
  IF Refusal = MC_NO_ERROR THEN
    Call.TakingOver := Axis.Command.Motion <> AXIS_STATE#Standstill
      AND Axis.Command.Ticket <> Call.Ticket;
    COMMAND_BEGIN(Axis.Command, Motion);
    AXIS_UPDATE_STATE(Axis);
    Call.Ticket := Axis.Command.Ticket;
    Call.Busy := TRUE;
  ELSE
    CALL_END(Call, Refusal);
  END_IF;
END_FUNCTION

// Give the block's outputs, after looking at what has become of its command.
FUNCTION CALL_FOLLOW
  VAR_IN_OUT Call : BLOCK_CALL; Command : AXIS_COMMAND; END_VAR
  VAR_OUTPUT Done, Busy, Active, Aborted, Error : BOOL; ErrorID : WORD; END_VAR
  IF Call.Busy AND Call.Ticket = Command.EndedTicket THEN
    CALL_END(Call, Command.EndedWith);
  ELSIF Call.Busy AND Call.Ticket <> Command.Ticket THEN
    Call.Busy := FALSE;
    Call.Aborted := TRUE;
  END_IF;
  Done := Call.Done;
  Busy := Call.Busy;
  Active := Call.Busy AND NOT Call.TakingOver;
  Call.TakingOver := FALSE;
  Aborted := Call.Aborted;
  Error := Call.Error;
  ErrorID := Call.ErrorID;
END_FUNCTION
