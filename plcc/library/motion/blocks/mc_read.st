(* The blocks that only read. While Enable is FALSE, every output is FALSE or 0. *)

FUNCTION_BLOCK MC_ReadActualPosition
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT Enable : BOOL; END_VAR
  VAR_OUTPUT Valid, Busy, Error : BOOL; ErrorID : WORD; Position : LREAL; END_VAR
  Valid := Enable;
  Busy := Enable;
  Position := SEL(Enable, 0.0, Axis.Position);
END_FUNCTION_BLOCK

FUNCTION_BLOCK MC_ReadActualVelocity
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT Enable : BOOL; END_VAR
  VAR_OUTPUT Valid, Busy, Error : BOOL; ErrorID : WORD; Velocity : LREAL; END_VAR
  Valid := Enable;
  Busy := Enable;
  Velocity := USER_LENGTH(Axis.Config, SEL(Enable, 0, Axis.Report.Measured.Velocity))
    * (1.0 / SECONDS_PER_TICK);
END_FUNCTION_BLOCK

FUNCTION_BLOCK MC_ReadAxisError
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT Enable : BOOL; END_VAR
  VAR_OUTPUT Valid, Busy, Error : BOOL; ErrorID, AxisErrorID : WORD; END_VAR
  Valid := Enable;
  Busy := Enable;
  AxisErrorID := SEL(Enable, MC_NO_ERROR, Axis.ErrorID);
END_FUNCTION_BLOCK

FUNCTION_BLOCK MC_ReadStatus
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT Enable : BOOL; END_VAR
  VAR_OUTPUT
    Valid, Busy, Error : BOOL;
    ErrorID : WORD;
    ErrorStop, Disabled, Stopping, Homing, Standstill : BOOL;
    DiscreteMotion, ContinuousMotion, SynchronizedMotion : BOOL;
  END_VAR
  Valid := Enable;
  Busy := Enable;
  ErrorStop := Enable AND Axis.State = AXIS_STATE#ErrorStop;
  Disabled := Enable AND Axis.State = AXIS_STATE#Disabled;
  Stopping := Enable AND Axis.State = AXIS_STATE#Stopping;
  Homing := Enable AND Axis.State = AXIS_STATE#Homing;
  Standstill := Enable AND Axis.State = AXIS_STATE#Standstill;
  DiscreteMotion := Enable AND Axis.State = AXIS_STATE#DiscreteMotion;
  ContinuousMotion := Enable AND Axis.State = AXIS_STATE#ContinuousMotion;
  SynchronizedMotion := Enable AND Axis.State = AXIS_STATE#SynchronizedMotion;
END_FUNCTION_BLOCK

FUNCTION_BLOCK MC_ReadMotionState
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT Enable : BOOL; Source : MC_SOURCE; END_VAR
  VAR_OUTPUT
    Valid, Busy, Error : BOOL;
    ErrorID : WORD;
    ConstantVelocity, Accelerating, Decelerating, DirectionPositive, DirectionNegative : BOOL;
  END_VAR
  VAR_TEMP Velocity, Change : LINT; END_VAR

  Error := Enable AND Source = mcCommandedValue;
  ErrorID := SEL(Error, MC_NO_ERROR, MC_UNSUPPORTED_SOURCE);
  Valid := Enable AND NOT Error;
  Busy := Valid;
  IF Valid AND Source = mcSetValue THEN
    Velocity := Axis.Report.Generator.Now.Velocity;
    Change := Axis.Report.Generator.Now.Acceleration;
  ELSIF Valid THEN  // in whole counts a tick, since less may be the encoder's flicker
    Velocity := Axis.Report.Measured.Velocity / ONE_COUNT;
    Change := (Axis.Report.Measured.Velocity - Axis.Report.Measured.Earlier) / ONE_COUNT;
  END_IF;
  DirectionPositive := Velocity > 0;
  DirectionNegative := Velocity < 0;
  ConstantVelocity := Velocity <> 0 AND Change = 0;
  Accelerating := (DirectionPositive AND Change > 0) OR (DirectionNegative AND Change < 0);
  Decelerating := (DirectionPositive AND Change < 0) OR (DirectionNegative AND Change > 0);
END_FUNCTION_BLOCK

// Simulation is never TRUE: the same code runs on both engines and on a board, and cannot tell.
FUNCTION_BLOCK MC_ReadAxisInfo
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR_INPUT Enable : BOOL; END_VAR
  VAR_OUTPUT
    Valid, Busy, Error : BOOL;
    ErrorID : WORD;
    HomeAbsSwitch, LimitSwitchPos, LimitSwitchNeg, Simulation, CommunicationReady : BOOL;
    ReadyForPowerOn, PowerOn, IsHomed, AxisWarning : BOOL;
  END_VAR
  VAR_TEMP Room : LINT; END_VAR
  Valid := Enable;
  Busy := Enable;
  HomeAbsSwitch := Enable AND Axis.Report.OnHomeSwitch;
  LimitSwitchPos := Enable AND Axis.Report.PositiveLimit <> MC_NO_ERROR;
  LimitSwitchNeg := Enable AND Axis.Report.NegativeLimit <> MC_NO_ERROR;
  CommunicationReady := Enable;
  ReadyForPowerOn := Enable AND NOT Axis.Report.CutOff;
  PowerOn := Enable AND Axis.Report.Powered;
  IsHomed := Enable AND Axis.Homed;
  Room := MIN(SOFT_ROOM(Axis, Axis.Report.Generator.Now.Position, FALSE),
              SOFT_ROOM(Axis, Axis.Report.Generator.Now.Position, TRUE));
  AxisWarning := LimitSwitchPos OR LimitSwitchNeg
    OR (IsHomed AND Axis.Config.SoftLimits AND Room < -SOFT_LIMIT_SLACK);
END_FUNCTION_BLOCK
