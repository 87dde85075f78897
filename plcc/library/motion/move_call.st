(* All that the absolute, relative, additive and velocity moves and MC_Halt do. *)

TYPE
  MOVE_AIM : (AimAbsolute, AimRelative, AimAdditive, AimVelocity, AimRest);

  MOVE_INPUTS : STRUCT
    Rates : MOVE_RATES;
    Value : LREAL;  // Position or Distance
    Base : LINT;    // where Distance counts from
    Direction : MC_DIRECTION;
  END_STRUCT;
END_TYPE

FUNCTION MOVE_CALL
  VAR_IN_OUT Call : BLOCK_CALL; Held : MOVE_INPUTS; Axis : AXIS_REF; END_VAR
  VAR_INPUT
    Aim : MOVE_AIM;
    Execute, ContinuousUpdate : BOOL;
    Value : LREAL;
    Rates : MOVE_RATES;
    Direction : MC_DIRECTION;
    BufferMode : MC_BUFFER_MODE;
  END_VAR
  VAR Starts, Changed : BOOL; Refusal : WORD; END_VAR

  Starts := CALL_STARTS(Call, Execute);
  IF CALL_UPDATES(Call, Axis, ContinuousUpdate) THEN
    Changed := Value <> Held.Value OR Direction <> Held.Direction
      OR RATES_DIFFER(Rates, Held.Rates);
  END_IF;
  IF Starts OR Changed THEN
    Held.Value := Value;
    Held.Rates := Rates;
    Held.Direction := Direction;
    Refusal := MOVE_INPUT_REFUSAL(Held, Axis.Config, Aim);
    IF Starts THEN
      CALL_SUBMIT(Call, Axis,
                  SEL(Aim = AimVelocity, AXIS_STATE#DiscreteMotion, AXIS_STATE#ContinuousMotion),
                  BufferMode, ContinuousUpdate, Refusal);
    ELSE
      CALL_AMEND(Call, Axis, Refusal);
    END_IF;
  END_IF;

  IF NOT CALL_IS_DUE(Call, Axis) THEN
    RETURN;
  ELSIF Aim = AimVelocity THEN
    MOVE_START_RUN(Call, Held, Axis);
  ELSIF Aim <> AimRest THEN
    MOVE_START_TO_TARGET(Call, Held, Axis, Aim);
  ELSIF CALL_ACCEPTED(Call, Axis, MC_NO_ERROR) THEN
    MOVE_BEGIN(Axis.Command, ToRest, 0, Held.Rates);
  END_IF;
END_FUNCTION

FUNCTION MOVE_INPUT_REFUSAL : WORD
  VAR_IN_OUT Held : MOVE_INPUTS; Config : AXIS_CONFIG; END_VAR
  VAR_INPUT Aim : MOVE_AIM; END_VAR
  VAR Refusal : WORD; Speed : LREAL; END_VAR
  CASE Aim OF
    AimAbsolute:
      CHECK_POSITION(Refusal, Config, Held.Value);
      CHECK_RATES(Refusal, Config, Held.Rates);
    AimRelative, AimAdditive:
      CHECK_LENGTH(Refusal, Config, Held.Value, MC_BAD_DISTANCE);
      CHECK_RATES(Refusal, Config, Held.Rates);
    AimVelocity:
      Speed := ABS(Held.Rates.Velocity);
      NOTE_ERROR(Refusal, Held.Direction = mcShortestWay, MC_UNSUPPORTED_DIRECTION);
      NOTE_ERROR(Refusal, NOT (Speed <= Config.MaxVelocity), MC_BAD_VELOCITY);
      CHECK_RAMPS(Refusal, Config, Held.Rates);
    AimRest:
      CHECK_BRAKING(Refusal, Config, Held.Rates, Config.MaxAcceleration);
  END_CASE;
  MOVE_INPUT_REFUSAL := Refusal;
END_FUNCTION

FUNCTION MOVE_START_TO_TARGET
  VAR_IN_OUT Call : BLOCK_CALL; Held : MOVE_INPUTS; Axis : AXIS_REF; END_VAR
  VAR_INPUT Aim : MOVE_AIM; END_VAR
  VAR Refusal : WORD; Start, Target : LINT; END_VAR
  Start := PREDICTED_POSITION(Axis);
  IF Call.Stage <> CallAmended THEN
    Held.Base := SEL(Aim = AimAdditive AND Axis.Command.Move.Kind = ToTarget,
                     Start, Axis.Command.Move.Target);
  END_IF;
  IF Aim = AimAbsolute THEN
    NOTE_ERROR(Refusal, NOT Axis.Homed, MC_AXIS_NOT_HOMED);
    Target := PLACE_OF(Axis, Held.Value, Start, Held.Direction);
  ELSE
    Target := Held.Base + ENCODER_LENGTH(Axis.Config, Held.Value);
  END_IF;
  CHECK_TRAVEL(Refusal, Axis, Start, Target);
  IF CALL_ACCEPTED(Call, Axis, Refusal) THEN
    MOVE_BEGIN(Axis.Command, ToTarget, Target, Held.Rates);
  END_IF;
END_FUNCTION

// Direction multiplies Velocity, except that mcCurrentDirection replaces its sign.
FUNCTION MOVE_START_RUN
  VAR_IN_OUT Call : BLOCK_CALL; Held : MOVE_INPUTS; Axis : AXIS_REF; END_VAR
  VAR Refusal : WORD; Rates : MOVE_RATES; END_VAR
  Rates := Held.Rates;
  Rates.Velocity := MIRRORED(GOES_BACKWARD(Axis, Held.Direction),
    SEL(Held.Direction = mcCurrentDirection, Rates.Velocity, ABS(Rates.Velocity)));
  IF ABS(Rates.Velocity) < Axis.Config.MaxVelocity * LEAST_SHARE THEN
    Rates.Velocity := 0.0;  // a worked-out velocity may pass this close to 0
  ELSE
    Refusal := RUN_REFUSAL(Axis, Rates.Velocity < 0.0);
  END_IF;
  IF CALL_ACCEPTED(Call, Axis, Refusal) THEN
    MOVE_BEGIN(Axis.Command, AtVelocity, 0, Rates);
  END_IF;
END_FUNCTION
