(* Moves of one axis, from rest or from any other motion. move_call.st does their work. *)

// To Position, on a homed axis.
FUNCTION_BLOCK MC_MoveAbsolute
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT
    Execute, ContinuousUpdate : BOOL;
    Position, Velocity, Acceleration, Deceleration, Jerk : LREAL;
    Direction : MC_DIRECTION;
    BufferMode : MC_BUFFER_MODE;
  END_VAR
  VAR_OUTPUT Done, Busy, Active, CommandAborted, Error : BOOL; ErrorID : WORD; END_VAR
  VAR Call : BLOCK_CALL; Held : MOVE_INPUTS; END_VAR
  MOVE_CALL(Call, Held, Axis, AimAbsolute, Execute, ContinuousUpdate, Position,
            RATES_OF(Velocity, Acceleration, Deceleration, Jerk), Direction, BufferMode);
  CALL_FOLLOW(Call := Call, Command := Axis.Command, Done => Done, Busy => Busy, Active => Active,
              Aborted => CommandAborted, Error => Error, ErrorID => ErrorID);
END_FUNCTION_BLOCK

// By Distance from the set position at which it takes over.
FUNCTION_BLOCK MC_MoveRelative
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT
    Execute, ContinuousUpdate : BOOL;
    Distance, Velocity, Acceleration, Deceleration, Jerk : LREAL;
    BufferMode : MC_BUFFER_MODE;
  END_VAR
  VAR_OUTPUT Done, Busy, Active, CommandAborted, Error : BOOL; ErrorID : WORD; END_VAR
  VAR Call : BLOCK_CALL; Held : MOVE_INPUTS; END_VAR
  MOVE_CALL(Call, Held, Axis, AimRelative, Execute, ContinuousUpdate, Distance,
            RATES_OF(Velocity, Acceleration, Deceleration, Jerk), mcShortestWay, BufferMode);
  CALL_FOLLOW(Call := Call, Command := Axis.Command, Done => Done, Busy => Busy, Active => Active,
              Aborted => CommandAborted, Error => Error, ErrorID => ErrorID);
END_FUNCTION_BLOCK

// By Distance from the target of the move that it takes over, or else from the set position.
FUNCTION_BLOCK MC_MoveAdditive
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT
    Execute, ContinuousUpdate : BOOL;
    Distance, Velocity, Acceleration, Deceleration, Jerk : LREAL;
    BufferMode : MC_BUFFER_MODE;
  END_VAR
  VAR_OUTPUT Done, Busy, Active, CommandAborted, Error : BOOL; ErrorID : WORD; END_VAR
  VAR Call : BLOCK_CALL; Held : MOVE_INPUTS; END_VAR
  MOVE_CALL(Call, Held, Axis, AimAdditive, Execute, ContinuousUpdate, Distance,
            RATES_OF(Velocity, Acceleration, Deceleration, Jerk), mcShortestWay, BufferMode);
  CALL_FOLLOW(Call := Call, Command := Axis.Command, Done => Done, Busy => Busy, Active => Active,
              Aborted => CommandAborted, Error => Error, ErrorID => ErrorID);
END_FUNCTION_BLOCK

FUNCTION_BLOCK MC_MoveVelocity
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT
    Execute, ContinuousUpdate : BOOL;
    Velocity, Acceleration, Deceleration, Jerk : LREAL;
    Direction : MC_DIRECTION := mcPositiveDirection;
    BufferMode : MC_BUFFER_MODE;
  END_VAR
  VAR_OUTPUT InVelocity, Busy, Active, CommandAborted, Error : BOOL; ErrorID : WORD; END_VAR
  VAR Call : BLOCK_CALL; Held : MOVE_INPUTS; END_VAR
  MOVE_CALL(Call, Held, Axis, AimVelocity, Execute, ContinuousUpdate, 0.0,
            RATES_OF(Velocity, Acceleration, Deceleration, Jerk), Direction, BufferMode);
  CALL_FOLLOW(Call := Call, Command := Axis.Command, Busy => Busy, Active => Active,
              Aborted => CommandAborted, Error => Error, ErrorID => ErrorID);
  InVelocity := Active AND Axis.Command.Reached;
END_FUNCTION_BLOCK

// To rest, unless another move takes over first.
FUNCTION_BLOCK MC_Halt
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT Execute : BOOL; Deceleration, Jerk : LREAL; BufferMode : MC_BUFFER_MODE; END_VAR
  VAR_OUTPUT Done, Busy, Active, CommandAborted, Error : BOOL; ErrorID : WORD; END_VAR
  VAR Call : BLOCK_CALL; Held : MOVE_INPUTS; END_VAR
  MOVE_CALL(Call, Held, Axis, AimRest, Execute, FALSE, 0.0,
            RATES_OF(0.0, 0.0, Deceleration, Jerk), mcShortestWay, BufferMode);
  CALL_FOLLOW(Call := Call, Command := Axis.Command, Done => Done, Busy => Busy, Active => Active,
              Aborted => CommandAborted, Error => Error, ErrorID => ErrorID);
END_FUNCTION_BLOCK
