(* The 1 ms tick. It is all integers, and its only long divisions are by powers of two. *)

VAR_GLOBAL CONSTANT
  SETTLED_TICKS : DINT := 5;  // in the window, so that swinging through it does not count
END_VAR

FUNCTION AXIS_SENSE
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  SERVO_SENSE(Axis.Servo, Axis.Io, Axis.Config);
  MEASURE(Axis.Servo.Measured, Axis.Servo.Encoder.Position);
  IF USES(MC_TouchProbe) THEN
    PROBE_SERVO(PROBES[Axis.Number].Servo, Axis.Servo.Encoder);
  END_IF;
  HOMING_STEP(Axis.Servo, Axis.Config);
  DRIVE_WATCH(Axis.Servo, Axis.Config, Axis.Io);
  DRIVE_SEQUENCE(Axis.Servo, Axis.Config);
END_FUNCTION

FUNCTION AXIS_ADVANCE
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  IF DRIVE_IN_CONTROL(Axis.Servo.Drive.Stage) AND Axis.Servo.Generator.Leader = NoLeader THEN
    SERVO_ADVANCE(Axis.Servo, Axis.Config);
  END_IF;
END_FUNCTION

FUNCTION AXIS_CONTROL
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  IF DRIVE_IN_CONTROL(Axis.Servo.Drive.Stage) THEN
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
  VAR_IN_OUT Servo : AXIS_SERVO_STATE; Io : AXIS_IO; Config : AXIS_CONFIG; END_VAR
  VAR DebounceTicks : DINT; END_VAR
  DebounceTicks := Config.DebounceTicks;
  ENCODER_READ(Servo.Encoder, Io);
  HOME_SWITCH_READ(Servo.Cam, HOMING_SWITCH(Config.Homing, Io), Servo.Encoder.Position,
                   DebounceTicks);
  LIMIT_SWITCH_READ(Servo.Limit1Negative, Io.Limit1Negative, DebounceTicks);
  LIMIT_SWITCH_READ(Servo.Limit1Positive, Io.Limit1Positive, DebounceTicks);
  LIMIT_SWITCH_READ(Servo.Limit2Negative, Io.Limit2Negative, DebounceTicks);
  LIMIT_SWITCH_READ(Servo.Limit2Positive, Io.Limit2Positive, DebounceTicks);
END_FUNCTION

// Each filter decays to exactly 0 when the encoder rests.
FUNCTION MEASURE
  VAR_IN_OUT Measured : MEASURED_MOTION; END_VAR
  VAR_INPUT Position : LINT; END_VAR
  IF USES(MC_ReadActualVelocity, MC_ReadMotionState, MC_GearIn, MC_CamIn) THEN
    Measured.Velocity := (3 * Measured.Velocity + Position - Measured.Position) / 4;
  END_IF;
  IF USES(MC_ReadMotionState) THEN
    Measured.Earlier := (15 * Measured.Earlier + Measured.Velocity) / 16;
  END_IF;
  Measured.Position := Position;
END_FUNCTION

// Take the next set point, unless it is one too many: then halt from the present one.
FUNCTION SERVO_ADVANCE
  VAR_IN_OUT Servo : AXIS_SERVO_STATE; Config : AXIS_CONFIG; END_VAR
  VAR Present : SET_POINT; Objection : WORD; END_VAR
  Present := Servo.Generator.Now;
  GENERATOR_STEP(Servo.Generator, Servo.Plan);
  Objection := LIMITS_OBJECTION(Servo, Config, Servo.Generator.Now);
  IF Objection <> MC_NO_ERROR AND Servo.Halt = MC_NO_ERROR THEN
    Servo.Generator.Now := Present;
    SERVO_HALT(Servo, Config, Objection);
    GENERATOR_STEP(Servo.Generator, Servo.Plan);
  END_IF;
END_FUNCTION

// Likewise for a set point that other axes give. Giving up their lead is a fault.
FUNCTION SERVO_BE_LED
  VAR_IN_OUT Servo : AXIS_SERVO_STATE; Config : AXIS_CONFIG; Next : SET_POINT; END_VAR
  VAR_INPUT Objection : WORD; END_VAR
  NOTE_ERROR(Objection, TRUE, LIMITS_OBJECTION(Servo, Config, Next));
  IF Objection = MC_NO_ERROR THEN
    Servo.Generator.Now := Next;
  ELSE
    SERVO_FAULT(Servo, Config, Objection);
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
