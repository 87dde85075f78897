(* Switching the drive and the brake in a safe order, and the ways to give up a command. *)

TYPE
  DRIVE_STAGE : (
    DriveOff,
    Energising,    // the motor takes the load, with the brake still closed
    OpeningBrake,
    DriveReady,
    Parking,       // power is no longer wanted: come to rest first
    ClosingBrake,  // the motor still holds the load
    Shorting       // enabled at zero duty, which brakes harder than switching off
  );

  AXIS_DRIVE : STRUCT
    Stage : DRIVE_STAGE;
    TicksLeft : DINT;
  END_STRUCT;
END_TYPE

// Come to rest on the quick-stop ramp, under control.
FUNCTION SERVO_HALT
  VAR_IN_OUT Servo : AXIS_SERVO_STATE; Config : AXIS_CONFIG; END_VAR
  VAR_INPUT Reason : WORD; END_VAR
  GENERATOR_RAMP(Servo.Generator, 0, Config.QuickStop);
  Servo.Homing.Phase := HOMING_PHASE#NotHoming;
  NOTE_ERROR(Servo.Halt, TRUE, Reason);
END_FUNCTION

// Halt, and stay in ErrorStop until a reset.
FUNCTION SERVO_FAULT
  VAR_IN_OUT Servo : AXIS_SERVO_STATE; Config : AXIS_CONFIG; END_VAR
  VAR_INPUT Reason : WORD; END_VAR
  SERVO_HALT(Servo, Config, Reason);
  NOTE_ERROR(Servo.Fault, TRUE, Reason);
END_FUNCTION

// For when control is lost. This reason replaces that of a milder fault.
FUNCTION SERVO_SWITCH_OFF
  VAR_IN_OUT Servo : AXIS_SERVO_STATE; Config : AXIS_CONFIG; END_VAR
  VAR_INPUT Reason : WORD; END_VAR
  IF Servo.CutOff THEN
    RETURN;
  END_IF;
  SERVO_HALT(Servo, Config, Reason);
  Servo.Fault := Reason;
  Servo.CutOff := TRUE;
  IF Servo.Drive.Stage <> DRIVE_STAGE#DriveOff THEN
    DRIVE_ENTER(Servo.Drive, DRIVE_STAGE#Shorting, Config.ShortTicks);
  END_IF;
END_FUNCTION

// For when the position is in doubt too.
FUNCTION SERVO_CUT_OFF
  VAR_IN_OUT Servo : AXIS_SERVO_STATE; Config : AXIS_CONFIG; END_VAR
  VAR_INPUT Reason : WORD; END_VAR
  SERVO_SWITCH_OFF(Servo, Config, Reason);
  Servo.Homed := FALSE;
END_FUNCTION

// Faults that come from outside the position loop. A reset looks at them again.
FUNCTION DRIVE_WATCH
  VAR_IN_OUT Servo : AXIS_SERVO_STATE; Config : AXIS_CONFIG; Io : AXIS_IO; END_VAR
  LIMITS_WATCH(Servo, Config, Io.Release);
  IF Io.Alarm THEN
    SERVO_SWITCH_OFF(Servo, Config, MC_DRIVE_ALARM);
  END_IF;
  IF ENCODER_HAS_SLIPPED(Servo.Encoder, Config, Servo.Homed) THEN
    SERVO_CUT_OFF(Servo, Config, MC_COUNTS_LOST);
  END_IF;
  IF NOT (Config.HasEncoder OR DRIVE_IN_CONTROL(Servo.Drive.Stage)) THEN
    Servo.Homed := FALSE;
  END_IF;
  IF Io.Halt THEN
    Servo.Permits.Power := FALSE;
  END_IF;
END_FUNCTION

FUNCTION DRIVE_ENTER
  VAR_IN_OUT Drive : AXIS_DRIVE; END_VAR
  VAR_INPUT Stage : DRIVE_STAGE; Ticks : DINT; END_VAR
  Drive.Stage := Stage;
  Drive.TicksLeft := Ticks;
END_FUNCTION

FUNCTION DRIVE_SEQUENCE
  VAR_IN_OUT Servo : AXIS_SERVO_STATE; Config : AXIS_CONFIG; END_VAR
  VAR Elapsed : BOOL; END_VAR
  Servo.Drive.TicksLeft := MAX(Servo.Drive.TicksLeft - 1, 0);
  Elapsed := Servo.Drive.TicksLeft = 0;
  CASE Servo.Drive.Stage OF
    DRIVE_STAGE#DriveOff:
      IF Servo.Permits.Power AND NOT Servo.CutOff THEN
        DRIVE_ENTER(Servo.Drive, DRIVE_STAGE#Energising, Config.EnergiseTicks);
      END_IF;
    DRIVE_STAGE#Energising:
      IF NOT Servo.Permits.Power THEN
        DRIVE_ENTER(Servo.Drive, DRIVE_STAGE#DriveOff, 0);
      ELSIF Elapsed THEN
        DRIVE_ENTER(Servo.Drive, DRIVE_STAGE#OpeningBrake, Config.BrakeTicks);
      END_IF;
    DRIVE_STAGE#OpeningBrake, DRIVE_STAGE#DriveReady:
      IF NOT Servo.Permits.Power THEN
        SERVO_HALT(Servo, Config, MC_AXIS_DISABLED);
        DRIVE_ENTER(Servo.Drive, DRIVE_STAGE#Parking, 0);
      ELSIF Elapsed THEN
        DRIVE_ENTER(Servo.Drive, DRIVE_STAGE#DriveReady, 0);
      END_IF;
    DRIVE_STAGE#Parking:
      IF Servo.RestTicks > 0 THEN
        DRIVE_ENTER(Servo.Drive, DRIVE_STAGE#ClosingBrake, Config.BrakeTicks);
      END_IF;
    DRIVE_STAGE#ClosingBrake, DRIVE_STAGE#Shorting:
      IF Elapsed THEN
        DRIVE_ENTER(Servo.Drive, DRIVE_STAGE#DriveOff, 0);
      END_IF;
  END_CASE;
END_FUNCTION

FUNCTION DRIVE_IN_CONTROL : BOOL
  VAR_INPUT Stage : DRIVE_STAGE; END_VAR
  DRIVE_IN_CONTROL := Stage <> DRIVE_STAGE#DriveOff AND Stage <> DRIVE_STAGE#Shorting;
END_FUNCTION

FUNCTION DRIVE_WRITE
  VAR_IN_OUT Io : AXIS_IO; END_VAR
  VAR_INPUT Stage : DRIVE_STAGE; END_VAR
  Io.Enable := Stage <> DRIVE_STAGE#DriveOff;
  Io.BrakeOpen := Stage = DRIVE_STAGE#OpeningBrake
    OR Stage = DRIVE_STAGE#DriveReady
    OR Stage = DRIVE_STAGE#Parking;
  IF NOT DRIVE_IN_CONTROL(Stage) THEN
    Io.Duty := 0;
    Io.Steps := 0;
  END_IF;
END_FUNCTION
