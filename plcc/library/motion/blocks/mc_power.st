(* MC_Power and MC_Reset. *)

FUNCTION_BLOCK MC_Power
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT
    Enable : BOOL;
    EnablePositive : BOOL := TRUE;
    EnableNegative : BOOL := TRUE;
  END_VAR
  VAR_OUTPUT Status, Valid, Error : BOOL; ErrorID : WORD; END_VAR

  Axis.Request.Permits.Power := Enable;
  Axis.Request.Permits.Positive := EnablePositive;
  Axis.Request.Permits.Negative := EnableNegative;
  AXIS_UPDATE_STATE(Axis);

  Status := Axis.Report.Powered;
  Error := Enable AND Axis.Fault AND NOT Status;
  ErrorID := SEL(Error, MC_NO_ERROR, Axis.ErrorID);
  Valid := Enable AND NOT Error;
END_FUNCTION_BLOCK

// Done once the axis takes commands again, or is Disabled because MC_Power says so.
FUNCTION_BLOCK MC_Reset
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT Execute : BOOL; END_VAR
  VAR_OUTPUT Done, Busy, Error : BOOL; ErrorID : WORD; END_VAR
  VAR Call : BLOCK_CALL; END_VAR

  IF CALL_STARTS(Call, Execute) THEN
    Axis.Request.Reset := TRUE;
    Call.Busy := TRUE;
  ELSIF Call.Busy AND NOT RESET_IS_BUSY(Axis) THEN
    CALL_END(Call, Axis.ErrorID);
  END_IF;
  CALL_SHOW(Call := Call, Done => Done, Busy => Busy, Error => Error, ErrorID => ErrorID);
END_FUNCTION_BLOCK

FUNCTION RESET_IS_BUSY : BOOL
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  RESET_IS_BUSY := Axis.Request.Reset
    OR (Axis.State = AXIS_STATE#Disabled AND Axis.Request.Permits.Power);
END_FUNCTION
