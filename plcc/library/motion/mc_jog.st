(* Runs while one of two buttons is held. Neither, or both, ramps to rest. *)

FUNCTION_BLOCK MC_Jog
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT
    JogForward, JogBackward : BOOL;
    Velocity, Acceleration, Deceleration, Jerk : LREAL;
  END_VAR
  VAR_OUTPUT Done, Busy, Active, CommandAborted, Error : BOOL; ErrorID : WORD; END_VAR
  VAR Call : BLOCK_CALL; Dynamics : PATH_DYNAMICS; Backward, Driving : BOOL; END_VAR
  VAR_TEMP Refusal : WORD; END_VAR

  Driving := Driving AND Call.Ticket = Axis.Command.Ticket
    AND Call.Ticket <> Axis.Command.EndedTicket;
  IF JogBackward <> Backward THEN  // straight from one button to the other is a new command
    Call.Execute := FALSE;
    Backward := JogBackward;
  END_IF;

  IF CALL_STARTS(Call, JogForward XOR JogBackward) THEN
    Refusal := STATE_REFUSAL(Axis.State, AXIS_STATE#ContinuousMotion);
    CHECK_WAY(Refusal, Axis, JogForward, JogBackward);
    NOTE_ERROR(Refusal, JOG_ROOM(Axis, Backward) <= 0, JOG_LIMIT(Axis, Backward));
    TAKE_DYNAMICS(Refusal, Axis, Dynamics, Velocity, Acceleration, Deceleration, Jerk);
    IF CALL_ACCEPTED(Call, Axis, AXIS_STATE#ContinuousMotion, Refusal) THEN
      JOG_PLAN(Axis, Dynamics, Backward);
      Driving := TRUE;
    END_IF;
  END_IF;

  // The button that started the motion is no longer held, even if the other was refused.
  IF Driving AND (Call.Error OR NOT Call.Execute) THEN
    PLAN_STOP(Axis, Dynamics);
    Axis.Command.Outcome := MC_NO_ERROR;
    Driving := FALSE;
  END_IF;
  CALL_FOLLOW(Call := Call, Command := Axis.Command, Done => Done, Busy => Busy, Active => Active,
              Aborted => CommandAborted, Error => Error, ErrorID => ErrorID);
END_FUNCTION_BLOCK

// Between soft limits a jog is a move to just inside one, so it ends with its own dynamics.
FUNCTION JOG_PLAN
  VAR_IN_OUT Axis : AXIS_REF; Dynamics : PATH_DYNAMICS; END_VAR
  VAR_INPUT Backward : BOOL; END_VAR
  VAR Room : LINT; END_VAR
  Axis.Command.Outcome := JOG_LIMIT(Axis, Backward);
  IF Axis.Command.Outcome = MC_NO_ERROR THEN
    PLAN_RUN(Axis, Dynamics, Backward);
  ELSE
    Room := JOG_ROOM(Axis, Backward);
    PLAN_MOVE(Axis, Dynamics, PREDICTED_POSITION(Axis) + SEL(Backward, Room, -Room));
  END_IF;
END_FUNCTION

// The ErrorID of the soft limit ahead, if soft limits apply.
FUNCTION JOG_LIMIT : WORD
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT Backward : BOOL; END_VAR
  IF Axis.Homed AND Axis.Config.SoftLimits THEN
    JOG_LIMIT := SEL(Backward, MC_SOFT_LIMIT_POSITIVE, MC_SOFT_LIMIT_NEGATIVE);
  END_IF;
END_FUNCTION

FUNCTION JOG_ROOM : LINT
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT Backward : BOOL; END_VAR
  VAR Position : LINT; END_VAR
  Position := PREDICTED_POSITION(Axis) + Axis.Report.Offset;
  JOG_ROOM := SEL(Backward, Axis.Config.SoftMax - Position, Position - Axis.Config.SoftMin)
    - Axis.Config.JogMargin;
END_FUNCTION
