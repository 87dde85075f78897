(* The axis's state machine, and its one running and one buffered command.

   Every accepted command draws a ticket. Its block is busy until that ticket has ended, or until
   the axis has moved on to another. *)

TYPE
  COMMAND_RESULT : STRUCT
    Ticket : UDINT;
    ErrorID : WORD;
  END_STRUCT;

  AXIS_COMMAND : STRUCT
    Move : MOVE_ORDER;
    Ticket, NextTicket, LastDrawn : UDINT;
    Motion, NextMotion : AXIS_STATE := AXIS_STATE#Standstill;  // the state that each gives
    Leader : SET_POINT_LEADER;
    Outcome : WORD;    // its ErrorID, if it runs to its end
    Pending : BOOL;    // its turn has come, and its block has yet to start it
    Endless : BOOL;    // coming to rest does not end it
    Reached : BOOL;    // in velocity, in gear or at the cam's end: the buffered command may follow
    HeldStops : DINT;  // MC_Stop blocks whose Execute is still TRUE
    Results : ARRAY[0..7] OF COMMAND_RESULT;  // the latest, for blocks in slow tasks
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

// Why a command may not take the axis from its state to Motion, now or after it Queues.
FUNCTION STATE_REFUSAL : WORD
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT Motion : AXIS_STATE; Queues : BOOL; END_VAR
  IF Axis.State = AXIS_STATE#ErrorStop THEN
    STATE_REFUSAL := MC_AXIS_IN_ERROR_STOP;
  ELSIF Axis.State = AXIS_STATE#Disabled THEN
    STATE_REFUSAL := MC_AXIS_DISABLED;
  ELSIF Motion = AXIS_STATE#Stopping OR Axis.State = AXIS_STATE#Standstill THEN
    STATE_REFUSAL := MC_NO_ERROR;
  ELSIF Axis.State = AXIS_STATE#Stopping THEN
    STATE_REFUSAL := MC_AXIS_STOPPING;
  ELSIF Axis.Command.Leader = ByGroup THEN
    STATE_REFUSAL := MC_AXIS_IN_GROUP_MOTION;
  ELSIF Axis.State = AXIS_STATE#Homing THEN
    STATE_REFUSAL := SEL(Queues, MC_AXIS_HOMING, MC_NO_ERROR);
  ELSIF Motion = AXIS_STATE#Homing AND NOT (Queues AND Axis.State = AXIS_STATE#DiscreteMotion) THEN
    STATE_REFUSAL := MC_AXIS_MOVING;
  END_IF;
END_FUNCTION

FUNCTION COMMAND_RUNS : BOOL
  VAR_IN_OUT Command : AXIS_COMMAND; END_VAR
  VAR_INPUT Ticket : UDINT; END_VAR
  COMMAND_RUNS := Command.Ticket = Ticket AND Command.Motion <> AXIS_STATE#Standstill;
END_FUNCTION

FUNCTION COMMAND_WAITS : BOOL
  VAR_IN_OUT Command : AXIS_COMMAND; END_VAR
  VAR_INPUT Ticket : UDINT; END_VAR
  COMMAND_WAITS := Command.NextTicket = Ticket AND Command.NextMotion <> AXIS_STATE#Standstill;
END_FUNCTION

FUNCTION COMMAND_DRAW : UDINT
  VAR_IN_OUT Command : AXIS_COMMAND; END_VAR
  Command.LastDrawn := Command.LastDrawn + 1;
  COMMAND_DRAW := Command.LastDrawn;
END_FUNCTION

// Displace the running command and the buffered one. Standstill displaces them by nothing.
FUNCTION COMMAND_BEGIN
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT Motion : AXIS_STATE; END_VAR
  Axis.Command.Ticket := COMMAND_DRAW(Axis.Command);
  Axis.Command.Motion := Motion;
  Axis.Command.NextMotion := AXIS_STATE#Standstill;
  COMMAND_CLEAR(Axis);
  AXIS_UPDATE_STATE(Axis);
END_FUNCTION

// Forget what the axis was told to do.
FUNCTION COMMAND_CLEAR
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  Axis.Command.Move.Kind := NoMove;
  Axis.Command.Move.Unplanned := FALSE;
  Axis.Command.Leader := NoLeader;
  Axis.Command.Outcome := MC_NO_ERROR;
  Axis.Command.Pending := FALSE;
  Axis.Command.Endless := FALSE;
  Axis.Command.Reached := FALSE;
  Axis.Request.Order := NoOrder;
END_FUNCTION

// The buffered command follows one that succeeded, and shares the error of one that failed.
FUNCTION COMMAND_END
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT ErrorID : WORD; END_VAR
  COMMAND_RECORD(Axis.Command, Axis.Command.Ticket, ErrorID);
  IF Axis.Command.NextMotion = AXIS_STATE#Standstill THEN
    COMMAND_BEGIN(Axis, AXIS_STATE#Standstill);
  ELSIF ErrorID = MC_NO_ERROR THEN
    COMMAND_ADVANCE(Axis.Command);
  ELSE
    COMMAND_RECORD(Axis.Command, Axis.Command.NextTicket, ErrorID);
    COMMAND_BEGIN(Axis, AXIS_STATE#Standstill);
  END_IF;
END_FUNCTION

FUNCTION COMMAND_RECORD
  VAR_IN_OUT Command : AXIS_COMMAND; END_VAR
  VAR_INPUT Ticket : UDINT; ErrorID : WORD; END_VAR
  Command.Results[Ticket MOD 8].Ticket := Ticket;
  Command.Results[Ticket MOD 8].ErrorID := ErrorID;
END_FUNCTION

// It is the buffered command's turn. The axis carries on as it is until its block starts it.
FUNCTION COMMAND_ADVANCE
  VAR_IN_OUT Command : AXIS_COMMAND; END_VAR
  Command.Ticket := Command.NextTicket;
  Command.Motion := Command.NextMotion;
  Command.NextMotion := AXIS_STATE#Standstill;
  Command.Pending := TRUE;
END_FUNCTION
