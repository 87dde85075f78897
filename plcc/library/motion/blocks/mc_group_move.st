(* A group's moves. Velocity and the other rates are along the path. *)

FUNCTION_BLOCK MC_MoveLinearAbsolute
  VAR_IN_OUT AxesGroup : AXES_GROUP_REF; END_VAR
  VAR_INPUT
    Execute : BOOL;
    Position : GROUP_VECTOR;
    Velocity, Acceleration, Deceleration, Jerk : LREAL;
    CoordSystem : MC_COORD_SYSTEM;
    BufferMode : MC_BUFFER_MODE;
  END_VAR
  VAR_OUTPUT Done, Busy, Active, CommandAborted, Error : BOOL; ErrorID : WORD; END_VAR
  VAR Call : BLOCK_CALL; Move : GROUP_MOVE; END_VAR
  IF CALL_STARTS(Call, Execute) THEN
    Move.EndPoint := Position;
    Move.Rates := RATES_OF(Velocity, Acceleration, Deceleration, Jerk);
    GROUP_SUBMIT(Call, AxesGroup, Move, CoordSystem, BufferMode);
  END_IF;
  IF CALL_IS_DUE(Call, GROUPS[AxesGroup.Number].Path) THEN
    GROUP_LINE_START(Call, GROUPS[AxesGroup.Number], Move);
  END_IF;
  CALL_FOLLOW(Call := Call, Command := GROUPS[AxesGroup.Number].Path.Command, Done => Done,
              Busy => Busy, Active => Active, Aborted => CommandAborted, Error => Error,
              ErrorID => ErrorID);
END_FUNCTION_BLOCK

FUNCTION_BLOCK MC_MoveLinearRelative
  VAR_IN_OUT AxesGroup : AXES_GROUP_REF; END_VAR
  VAR_INPUT
    Execute : BOOL;
    Distance : GROUP_VECTOR;
    Velocity, Acceleration, Deceleration, Jerk : LREAL;
    CoordSystem : MC_COORD_SYSTEM;
    BufferMode : MC_BUFFER_MODE;
  END_VAR
  VAR_OUTPUT Done, Busy, Active, CommandAborted, Error : BOOL; ErrorID : WORD; END_VAR
  VAR Call : BLOCK_CALL; Move : GROUP_MOVE := (Relative := TRUE); END_VAR
  IF CALL_STARTS(Call, Execute) THEN
    Move.EndPoint := Distance;
    Move.Rates := RATES_OF(Velocity, Acceleration, Deceleration, Jerk);
    GROUP_SUBMIT(Call, AxesGroup, Move, CoordSystem, BufferMode);
  END_IF;
  IF CALL_IS_DUE(Call, GROUPS[AxesGroup.Number].Path) THEN
    GROUP_LINE_START(Call, GROUPS[AxesGroup.Number], Move);
  END_IF;
  CALL_FOLLOW(Call := Call, Command := GROUPS[AxesGroup.Number].Path.Command, Done => Done,
              Busy => Busy, Active => Active, Aborted => CommandAborted, Error => Error,
              ErrorID => ErrorID);
END_FUNCTION_BLOCK

FUNCTION_BLOCK MC_MoveCircularAbsolute
  VAR_IN_OUT AxesGroup : AXES_GROUP_REF; END_VAR
  VAR_INPUT
    Execute : BOOL;
    CircMode : MC_CIRC_MODE;
    AuxPoint, EndPoint : GROUP_VECTOR;
    PathChoice : MC_CIRC_PATHCHOICE;
    Velocity, Acceleration, Deceleration, Jerk : LREAL;
    CoordSystem : MC_COORD_SYSTEM;
    BufferMode : MC_BUFFER_MODE;
  END_VAR
  VAR_OUTPUT Done, Busy, Active, CommandAborted, Error : BOOL; ErrorID : WORD; END_VAR
  VAR Call : BLOCK_CALL; Move : GROUP_MOVE; END_VAR
  IF CALL_STARTS(Call, Execute) THEN
    Move.Mode := CircMode;
    Move.AuxPoint := AuxPoint;
    Move.EndPoint := EndPoint;
    Move.Sense := PathChoice;
    Move.Rates := RATES_OF(Velocity, Acceleration, Deceleration, Jerk);
    GROUP_SUBMIT(Call, AxesGroup, Move, CoordSystem, BufferMode);
  END_IF;
  IF CALL_IS_DUE(Call, GROUPS[AxesGroup.Number].Path) THEN
    GROUP_ARC_START(Call, GROUPS[AxesGroup.Number], Move);
  END_IF;
  CALL_FOLLOW(Call := Call, Command := GROUPS[AxesGroup.Number].Path.Command, Done => Done,
              Busy => Busy, Active => Active, Aborted => CommandAborted, Error => Error,
              ErrorID => ErrorID);
END_FUNCTION_BLOCK

FUNCTION_BLOCK MC_MoveCircularRelative
  VAR_IN_OUT AxesGroup : AXES_GROUP_REF; END_VAR
  VAR_INPUT
    Execute : BOOL;
    CircMode : MC_CIRC_MODE;
    AuxPoint, EndPoint : GROUP_VECTOR;
    PathChoice : MC_CIRC_PATHCHOICE;
    Velocity, Acceleration, Deceleration, Jerk : LREAL;
    CoordSystem : MC_COORD_SYSTEM;
    BufferMode : MC_BUFFER_MODE;
  END_VAR
  VAR_OUTPUT Done, Busy, Active, CommandAborted, Error : BOOL; ErrorID : WORD; END_VAR
  VAR Call : BLOCK_CALL; Move : GROUP_MOVE := (Relative := TRUE); END_VAR
  IF CALL_STARTS(Call, Execute) THEN
    Move.Mode := CircMode;
    Move.AuxPoint := AuxPoint;
    Move.EndPoint := EndPoint;
    Move.Sense := PathChoice;
    Move.Rates := RATES_OF(Velocity, Acceleration, Deceleration, Jerk);
    GROUP_SUBMIT(Call, AxesGroup, Move, CoordSystem, BufferMode);
  END_IF;
  IF CALL_IS_DUE(Call, GROUPS[AxesGroup.Number].Path) THEN
    GROUP_ARC_START(Call, GROUPS[AxesGroup.Number], Move);
  END_IF;
  CALL_FOLLOW(Call := Call, Command := GROUPS[AxesGroup.Number].Path.Command, Done => Done,
              Busy => Busy, Active => Active, Aborted => CommandAborted, Error => Error,
              ErrorID => ErrorID);
END_FUNCTION_BLOCK
