(* The layers at each end of travel, watched in every tick whatever the program does.

   soft limit   stop before it; only the block gets an error
   limit 1      quick stop; ErrorStop, still powered and homed
   limit 2      its circuit cuts the drive; ErrorStop, unpowered and not homed *)

VAR_GLOBAL CONSTANT
  SOFT_LIMIT_SLACK : LINT := 4096;  // 1/16 count, so that rounding cannot stop a move to the limit
END_VAR

FUNCTION LIMITS_WATCH
  VAR_IN_OUT Servo : AXIS_SERVO_STATE; Config : AXIS_CONFIG; END_VAR
  VAR_INPUT Release : BOOL; END_VAR
  VAR Velocity : LINT; Live : BOOL; END_VAR
  Velocity := COARSE_RATE(Servo.Generator.Now.Velocity);
  Live := Servo.Drive.Stage <> DRIVE_STAGE#DriveOff;

  IF Servo.Limit2Negative.Tripped AND Servo.Limit2Positive.Tripped THEN
    SERVO_CUT_OFF(Servo, Config, MC_LIMITS_AT_BOTH_ENDS);
  ELSIF LIMIT_VIOLATED(Servo.Limit2Negative, Live, Velocity < 0 OR NOT Release) THEN
    SERVO_CUT_OFF(Servo, Config, MC_LIMIT2_NEGATIVE);
  ELSIF LIMIT_VIOLATED(Servo.Limit2Positive, Live, Velocity > 0 OR NOT Release) THEN
    SERVO_CUT_OFF(Servo, Config, MC_LIMIT2_POSITIVE);
  ELSIF Servo.Limit1Negative.Tripped AND Servo.Limit1Positive.Tripped THEN
    SERVO_FAULT(Servo, Config, MC_LIMITS_AT_BOTH_ENDS);
  ELSIF LIMIT_VIOLATED(Servo.Limit1Negative, Live, Velocity < 0)
    AND HOMING_EXPECTS(Servo.Homing, Config.Homing) >= 0 THEN
    SERVO_FAULT(Servo, Config, MC_LIMIT1_NEGATIVE);
  ELSIF LIMIT_VIOLATED(Servo.Limit1Positive, Live, Velocity > 0)
    AND HOMING_EXPECTS(Servo.Homing, Config.Homing) <= 0 THEN
    SERVO_FAULT(Servo, Config, MC_LIMIT1_POSITIVE);
  END_IF;
END_FUNCTION

// Resting on a switch, or leaving it, is no fault. Striking one under power is, either way round.
FUNCTION LIMIT_VIOLATED : BOOL
  VAR_IN_OUT Switch : LIMIT_SWITCH; END_VAR
  VAR_INPUT Live, Forbidden : BOOL; END_VAR
  LIMIT_VIOLATED := (Switch.Struck AND Live) OR (Switch.Tripped AND Forbidden);
END_FUNCTION

// Why the set point may not be at Point.
FUNCTION LIMITS_OBJECTION : WORD
  VAR_IN_OUT Servo : AXIS_SERVO_STATE; Config : AXIS_CONFIG; Point : SET_POINT; END_VAR
  VAR Velocity, Position : LINT; Guarded : BOOL; END_VAR
  Velocity := COARSE_RATE(Point.Velocity);
  Position := Point.Position + Servo.Offset;
  Guarded := Servo.Homed AND Config.SoftLimits;
  IF Velocity > 0 THEN
    IF NOT Servo.Permits.Positive THEN
      LIMITS_OBJECTION := MC_POSITIVE_DISABLED;
    ELSIF Guarded AND NOT CAN_STOP(Config, Velocity, Config.SoftMax - Position) THEN
      LIMITS_OBJECTION := MC_SOFT_LIMIT_POSITIVE;
    END_IF;
  ELSIF Velocity < 0 THEN
    IF NOT Servo.Permits.Negative THEN
      LIMITS_OBJECTION := MC_NEGATIVE_DISABLED;
    ELSIF Guarded AND NOT CAN_STOP(Config, Velocity, Position - Config.SoftMin) THEN
      LIMITS_OBJECTION := MC_SOFT_LIMIT_NEGATIVE;
    END_IF;
  END_IF;
END_FUNCTION

// v² / 2a <= Room, without the division. The bounds on Room keep the product in 64 bits.
FUNCTION CAN_STOP : BOOL
  VAR_IN_OUT Config : AXIS_CONFIG; END_VAR
  VAR_INPUT Velocity, Room : LINT; END_VAR
  CAN_STOP := Velocity * Velocity
    <= 2 * COARSE_RATE(Config.QuickStop) * LIMIT(0, Room + SOFT_LIMIT_SLACK, Config.BrakingRoom);
END_FUNCTION

// The ErrorID of the outermost tripped switch at one end.
FUNCTION LIMIT_TRIPPED : WORD
  VAR_IN_OUT Limit1, Limit2 : LIMIT_SWITCH; END_VAR
  VAR_INPUT Limit1Error, Limit2Error : WORD; END_VAR
  IF Limit2.Tripped THEN
    LIMIT_TRIPPED := Limit2Error;
  ELSIF Limit1.Tripped THEN
    LIMIT_TRIPPED := Limit1Error;
  END_IF;
END_FUNCTION
