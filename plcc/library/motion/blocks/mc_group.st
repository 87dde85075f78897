(* Making, enabling, stopping and resetting a group. *)

// IdentInGroup is the axis's index in the group's positions. Members are fixed once it is enabled.
FUNCTION_BLOCK MC_AddAxisToGroup
  VAR_IN_OUT AxesGroup : AXES_GROUP_REF; Axis : AXIS_REF; END_VAR
  VAR_INPUT Execute : BOOL; IdentInGroup : INT; END_VAR
  VAR_OUTPUT Done, Busy, Error : BOOL; ErrorID : WORD; END_VAR
  VAR Call : BLOCK_CALL; END_VAR
  VAR_TEMP Refusal : WORD; END_VAR

  IF CALL_STARTS(Call, Execute) THEN
    IF IdentInGroup < 1 OR IdentInGroup > GROUP_MOST_AXES THEN
      Refusal := MC_BAD_IDENT_IN_GROUP;
    ELSIF AxesGroup.Members[IdentInGroup] <> Axis.Number THEN
      NOTE_ERROR(Refusal, AxesGroup.Members[IdentInGroup] <> 0, MC_BAD_IDENT_IN_GROUP);
      NOTE_ERROR(Refusal, AxesGroup.Formed OR GROUPED_AXES[Axis.Number] OR Axis.Config.Modulo > 0.0,
                 MC_AXIS_CANNOT_JOIN);
    END_IF;
    IF Refusal = MC_NO_ERROR THEN
      AxesGroup.Members[IdentInGroup] := Axis.Number;
      GROUPED_AXES[Axis.Number] := TRUE;
    END_IF;
    CALL_END(Call, Refusal);
  END_IF;
  CALL_SHOW(Call := Call, Done => Done, Busy => Busy, Error => Error, ErrorID => ErrorID);
END_FUNCTION_BLOCK

// It does not power the members: each has its own MC_Power.
FUNCTION_BLOCK MC_GroupEnable
  VAR_IN_OUT AxesGroup : AXES_GROUP_REF; END_VAR
  VAR_INPUT Execute : BOOL; END_VAR
  VAR_OUTPUT Done, Busy, Error : BOOL; ErrorID : WORD; END_VAR
  VAR Call : BLOCK_CALL; END_VAR

  IF NOT CALL_STARTS(Call, Execute) THEN
    IF Call.Busy THEN  // an exchange has passed, so the group knows its members' state
      CALL_END(Call, MC_NO_ERROR);
    END_IF;
  ELSIF AxesGroup.Members[1] = 0 OR AxesGroup.Members[2] = 0 THEN
    CALL_END(Call, MC_GROUP_INCOMPLETE);
  ELSE
    IF NOT AxesGroup.Formed THEN
      GROUPS_FORMED := GROUPS_FORMED + 1;
      AxesGroup.Number := GROUPS_FORMED;
      AxesGroup.Formed := TRUE;
      GROUP_FORM(GROUPS[AxesGroup.Number], AxesGroup.Members);
    END_IF;
    GROUPS[AxesGroup.Number].Path.Request.Permits.Power := TRUE;
    Call.Busy := TRUE;
  END_IF;
  CALL_SHOW(Call := Call, Done => Done, Busy => Busy, Error => Error, ErrorID => ErrorID);
END_FUNCTION_BLOCK

// The path counts as finely as its finest member, and is as slow as its slowest.
FUNCTION GROUP_FORM
  VAR_IN_OUT Group : GROUP; Members : GROUP_MEMBERS; END_VAR
  VAR Index : DINT; Path, Member : AXIS_CONFIG; END_VAR
  Group.Members := Members;
  Group.Count := SEL(Members[3] = 0, 3, 2);
  Path := AXES[Members[1]].Config;
  FOR Index := 2 TO GROUP_MOST_AXES DO
    IF Index > Group.Count THEN EXIT; END_IF;
    Member := AXES[Members[Index]].Config;
    IF Member.PositionPerUnit > Path.PositionPerUnit THEN
      Path.PositionPerUnit := Member.PositionPerUnit;
      Path.UnitsPerPosition := Member.UnitsPerPosition;
      Path.PositionWindow := Member.PositionWindow;
    END_IF;
    Path.MaxVelocity := MIN(Path.MaxVelocity, Member.MaxVelocity);
    Path.MaxAcceleration := MIN(Path.MaxAcceleration, Member.MaxAcceleration);
    Path.MaxStopDeceleration := MIN(Path.MaxStopDeceleration, Member.MaxStopDeceleration);
    Path.MaxJerk := MIN(Path.MaxJerk, Member.MaxJerk);
    Path.SettleTicks := MIN(Path.SettleTicks, Member.SettleTicks);
  END_FOR;
  Group.Path.Config := Path;
  Group.Path.Homed := TRUE;
END_FUNCTION

// A running move is aborted, and its members make a quick stop.
FUNCTION_BLOCK MC_GroupDisable
  VAR_IN_OUT AxesGroup : AXES_GROUP_REF; END_VAR
  VAR_INPUT Execute : BOOL; END_VAR
  VAR_OUTPUT Done, Busy, Error : BOOL; ErrorID : WORD; END_VAR
  VAR Call : BLOCK_CALL; END_VAR

  IF CALL_STARTS(Call, Execute) THEN
    IF AxesGroup.Formed THEN
      GROUPS[AxesGroup.Number].Path.Request.Permits.Power := FALSE;
    END_IF;
    CALL_END(Call, MC_NO_ERROR);
  END_IF;
  CALL_SHOW(Call := Call, Done => Done, Busy => Busy, Error => Error, ErrorID => ErrorID);
END_FUNCTION_BLOCK

// As MC_Stop. A group move stops on its path; members that move on their own stop each by itself.
FUNCTION_BLOCK MC_GroupStop
  VAR_IN_OUT AxesGroup : AXES_GROUP_REF; END_VAR
  VAR_INPUT Execute : BOOL; Deceleration, Jerk : LREAL; END_VAR
  VAR_OUTPUT Done, Busy, CommandAborted, Error : BOOL; ErrorID : WORD; END_VAR
  VAR Call : BLOCK_CALL; Holding : BOOL; END_VAR
  VAR_TEMP Rates : MOVE_RATES; END_VAR

  IF CALL_STARTS(Call, Execute) THEN
    Rates := RATES_OF(0.0, 0.0, Deceleration, Jerk);
    IF NOT GROUP_IS_ENABLED(AxesGroup) THEN
      CALL_END(Call, MC_GROUP_DISABLED);
    ELSIF STOP_ACCEPTED(Call, GROUPS[AxesGroup.Number].Path, Rates) THEN
      GROUP_STOP(GROUPS[AxesGroup.Number], Rates);
      GROUP_HOLD(GROUPS[AxesGroup.Number], 1);
      Holding := TRUE;
    END_IF;
  ELSIF Holding AND NOT Execute THEN
    GROUP_HOLD(GROUPS[AxesGroup.Number], -1);
    Holding := FALSE;
  END_IF;
  CALL_FOLLOW(Call := Call, Command := GROUPS[AxesGroup.Number].Path.Command, Done => Done,
              Busy => Busy, Aborted => CommandAborted, Error => Error, ErrorID => ErrorID);
END_FUNCTION_BLOCK

// A stop too gentle to end within the shape keeps the rates of the move, which do.
FUNCTION GROUP_STOP
  VAR_IN_OUT Group : GROUP; Rates : MOVE_RATES; END_VAR
  VAR Index, Number : DINT; END_VAR
  FOR Index := 1 TO GROUP_MOST_AXES DO
    IF Index > Group.Count THEN EXIT; END_IF;
    Number := Group.Members[Index];
    IF AXES[Number].Command.Leader <> ByGroup THEN
      COMMAND_BEGIN(AXES[Number], AXIS_STATE#Stopping);
      MOVE_BEGIN(AXES[Number].Command, ToRest, 0, Rates);
    END_IF;
  END_FOR;
  IF NOT GROUP_AT_REST(Group.Path) THEN
    IF Group.Shape.AngleFactor <> 0 THEN  // turning may take 0.8 of it, at right angles
      Rates.Deceleration := MIN(Rates.Deceleration, 0.6 * Group.Path.Config.MaxStopDeceleration);
    END_IF;
    IF STOPPING_PLACE(Group.Path, Rates) > Group.Shape.Origin + Group.Shape.Length THEN
      Rates := Group.Path.Command.Move.Rates;
    END_IF;
  END_IF;
  MOVE_BEGIN(Group.Path.Command, ToRest, 0, Rates);
END_FUNCTION

FUNCTION GROUP_HOLD
  VAR_IN_OUT Group : GROUP; END_VAR
  VAR_INPUT More : DINT; END_VAR
  VAR Index : DINT; END_VAR
  STOP_HOLD(Group.Path, More);
  FOR Index := 1 TO GROUP_MOST_AXES DO
    IF Index > Group.Count THEN EXIT; END_IF;
    STOP_HOLD(AXES[Group.Members[Index]], More);
  END_FOR;
END_FUNCTION

// MC_Reset for every member.
FUNCTION_BLOCK MC_GroupReset
  VAR_IN_OUT AxesGroup : AXES_GROUP_REF; END_VAR
  VAR_INPUT Execute : BOOL; END_VAR
  VAR_OUTPUT Done, Busy, Error : BOOL; ErrorID : WORD; END_VAR
  VAR Call : BLOCK_CALL; END_VAR
  VAR_TEMP Starts, Waits : BOOL; Fault : WORD; Index, Number : DINT; END_VAR

  Starts := CALL_STARTS(Call, Execute);
  Call.Busy := Call.Busy OR Starts;
  FOR Index := 1 TO GROUP_MOST_AXES DO
    Number := AxesGroup.Members[Index];
    IF Call.Busy AND Number <> 0 THEN
      AXES[Number].Request.Reset := AXES[Number].Request.Reset OR Starts;
      Waits := Waits OR RESET_IS_BUSY(AXES[Number]);
      NOTE_ERROR(Fault, TRUE, AXES[Number].ErrorID);
    END_IF;
  END_FOR;
  IF Call.Busy AND NOT Waits THEN
    CALL_END(Call, Fault);
  END_IF;
  CALL_SHOW(Call := Call, Done => Done, Busy => Busy, Error => Error, ErrorID => ErrorID);
END_FUNCTION_BLOCK
