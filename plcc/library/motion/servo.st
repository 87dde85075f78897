(* The 1 ms tick. It is all integers, and its only long divisions are by powers of two. *)

VAR_GLOBAL CONSTANT
  SETTLED_TICKS : DINT := 5;  // in the window, so that swinging through it does not count
END_VAR

FUNCTION AXIS_SERVO
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  SERVO_SENSE(Axis.Servo, Axis.Io, Axis.Config.DebounceTicks);
  HOMING_STEP(Axis.Servo, Axis.Config);
  DRIVE_WATCH(Axis.Servo, Axis.Config, Axis.Io);
  DRIVE_SEQUENCE(Axis.Servo, Axis.Config);
  IF DRIVE_IN_CONTROL(Axis.Servo.Drive.Stage) THEN
    SERVO_ADVANCE(Axis.Servo, Axis.Config);
    SERVO_CONTROL(Axis.Servo, Axis.Config, Axis.Io);
  ELSE
    SERVO_TRACK(Axis.Servo);
  END_IF;
  DRIVE_WRITE(Axis.Io, Axis.Servo.Drive.Stage);
  SERVO_COUNT_TICKS(Axis.Servo, Axis.Config);
END_FUNCTION

// The PLC has stopped, and there will be no more ticks.
FUNCTION AXIS_SHUTDOWN
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  DRIVE_WRITE(Axis.Io, DRIVE_STAGE#DriveOff);
END_FUNCTION

FUNCTION SERVO_SENSE
  VAR_IN_OUT Servo : AXIS_SERVO_STATE; Io : AXIS_IO; END_VAR
  VAR_INPUT DebounceTicks : DINT; END_VAR
  ENCODER_READ(Servo.Encoder, Io);
  HOME_SWITCH_READ(Servo.Cam, Io.Home, Servo.Encoder.Position, DebounceTicks);
  LIMIT_SWITCH_READ(Servo.Limit1Negative, Io.Limit1Negative, DebounceTicks);
  LIMIT_SWITCH_READ(Servo.Limit1Positive, Io.Limit1Positive, DebounceTicks);
  LIMIT_SWITCH_READ(Servo.Limit2Negative, Io.Limit2Negative, DebounceTicks);
  LIMIT_SWITCH_READ(Servo.Limit2Positive, Io.Limit2Positive, DebounceTicks);
END_FUNCTION

// Take the next set point, unless it is one too many: then halt from the present one.
FUNCTION SERVO_ADVANCE
  VAR_IN_OUT Servo : AXIS_SERVO_STATE; Config : AXIS_CONFIG; END_VAR
  VAR Present : SET_POINT; Objection : WORD; END_VAR
  Present := Servo.Generator.Now;
  GENERATOR_STEP(Servo.Generator, Servo.Plan);
  Objection := LIMITS_OBJECTION(Servo, Config);
  IF Objection <> MC_NO_ERROR AND Servo.Halt = MC_NO_ERROR THEN
    Servo.Generator.Now := Present;
    SERVO_HALT(Servo, Config, Objection);
    GENERATOR_STEP(Servo.Generator, Servo.Plan);
  END_IF;
END_FUNCTION

FUNCTION SERVO_COUNT_TICKS
  VAR_IN_OUT Servo : AXIS_SERVO_STATE; Config : AXIS_CONFIG; END_VAR
  VAR AtRest, InWindow : BOOL; END_VAR
  AtRest := GENERATOR_AT_REST(Servo.Generator, Servo.Plan);
  InWindow := AtRest AND ABS(Servo.Loop.Error) <= Config.PositionWindow;
  Servo.RestTicks := SEL(AtRest, 0, MIN(Servo.RestTicks + 1, Config.SettleTicks));
  Servo.WindowTicks := SEL(InWindow, 0, MIN(Servo.WindowTicks + 1, SETTLED_TICKS));
  Servo.ScanTicks := Servo.ScanTicks + 1;
END_FUNCTION
