(* Between two scans: hand the scan's requests to the servo, and the servo's news to the scan.
   Commands end only here, so results do not depend on the order in which blocks are called. *)

FUNCTION AXIS_EXCHANGE
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  Axis.Servo.Permits := Axis.Request.Permits;
  Axis.Report.Powered := Axis.Servo.Permits.Power
    AND Axis.Servo.Drive.Stage = DRIVE_STAGE#DriveReady;
  IF Axis.Request.Reset THEN
    EXCHANGE_RESET(Axis);
  END_IF;
  IF Axis.Command.Motion <> AXIS_STATE#Standstill THEN
    EXCHANGE_COMMAND(Axis);
  END_IF;
  Axis.Request.Order := AXIS_ORDER#NoOrder;
  Axis.Request.Predicted := FALSE;
  EXCHANGE_REPORT(Axis.Report, Axis.Servo);
  EXCHANGE_PUBLISH(Axis);
END_FUNCTION

// A reset waits for the axis to stop. A fault whose cause is still there comes straight back.
FUNCTION EXCHANGE_RESET
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  IF Axis.Fault THEN
    IF Axis.Servo.RestTicks = 0 OR Axis.Servo.Drive.Stage = DRIVE_STAGE#Shorting THEN
      RETURN;
    END_IF;
    Axis.Servo.Fault := MC_NO_ERROR;
    Axis.Servo.CutOff := FALSE;
    DRIVE_WATCH(Axis.Servo, Axis.Config, Axis.Io);
  END_IF;
  Axis.Request.Reset := FALSE;
END_FUNCTION

FUNCTION EXCHANGE_COMMAND
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  IF Axis.Servo.Fault <> MC_NO_ERROR THEN
    COMMAND_END(Axis.Command, Axis.Servo.Fault);
  ELSIF NOT Axis.Report.Powered THEN
    COMMAND_BEGIN(Axis.Command, AXIS_STATE#Standstill);  // displaced by nothing
  ELSIF Axis.Request.Order <> AXIS_ORDER#NoOrder THEN
    EXCHANGE_ORDER(Axis.Servo, Axis.Config, Axis.Request);
  ELSIF Axis.Servo.WindowTicks = SETTLED_TICKS THEN
    IF Axis.Servo.Homing.Phase = HOMING_PHASE#HomeFound THEN
      Axis.Servo.Homing.Phase := HOMING_PHASE#NotHoming;
      Axis.Servo.Offset := Axis.Servo.Homing.Position - Axis.Servo.Homing.Captured;
      Axis.Servo.Homed := TRUE;
    END_IF;
    COMMAND_END(Axis.Command,
                SEL(Axis.Servo.Halt = MC_NO_ERROR, Axis.Servo.Halt, Axis.Command.Outcome));
  ELSIF Axis.Servo.RestTicks = Axis.Config.SettleTicks THEN
    SERVO_FAULT(Axis.Servo, Axis.Config, MC_NOT_IN_POSITION);
    COMMAND_END(Axis.Command, MC_NOT_IN_POSITION);
  END_IF;
END_FUNCTION

FUNCTION EXCHANGE_ORDER
  VAR_IN_OUT Servo : AXIS_SERVO_STATE; Config : AXIS_CONFIG; Request : AXIS_REQUEST; END_VAR
  Servo.RestTicks := 0;
  Servo.WindowTicks := 0;
  IF Request.Order = AXIS_ORDER#FindHome THEN
    Servo.Halt := MC_NO_ERROR;
    HOMING_START(Servo, Config, Request.HomePosition);
  ELSIF Request.Start.Position = Servo.Generator.Now.Position
    AND Request.Start.Velocity = Servo.Generator.Now.Velocity THEN
    Servo.Halt := MC_NO_ERROR;
    Servo.Homing.Phase := HOMING_PHASE#NotHoming;
    Servo.Plan := Request.Plan;
    GENERATOR_FOLLOW(Servo.Generator);
  ELSE
    // While the scan was planning, the servo halted or homing turned, so the plan does not join
    // on. After a halt its reason fails the command. Only a stop can displace homing: this is one.
    SERVO_HALT(Servo, Config, MC_NO_ERROR);
  END_IF;
END_FUNCTION

FUNCTION EXCHANGE_REPORT
  VAR_IN_OUT Report : AXIS_REPORT; Servo : AXIS_SERVO_STATE; END_VAR
  Report.Generator := Servo.Generator;
  Report.Offset := Servo.Offset;
  Report.TicksPerScan := Servo.ScanTicks;
  Servo.ScanTicks := 0;
  Report.OnLimit2 := Servo.Limit2Negative.Tripped OR Servo.Limit2Positive.Tripped;
  Report.NegativeLimit := LIMIT_TRIPPED(
    Servo.Limit1Negative, Servo.Limit2Negative, MC_LIMIT1_NEGATIVE, MC_LIMIT2_NEGATIVE);
  Report.PositiveLimit := LIMIT_TRIPPED(
    Servo.Limit1Positive, Servo.Limit2Positive, MC_LIMIT1_POSITIVE, MC_LIMIT2_POSITIVE);
END_FUNCTION

FUNCTION EXCHANGE_PUBLISH
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  Axis.Position := LINT_TO_LREAL(Axis.Servo.Encoder.Position + Axis.Servo.Offset)
    * Axis.Config.UnitsPerPosition;
  IF Axis.State = AXIS_STATE#Homing THEN
    Axis.IndexDistance := LINT_TO_LREAL(Axis.Servo.Homing.IndexDistance)
      * Axis.Config.UnitsPerPosition;
  END_IF;
  Axis.Homed := Axis.Servo.Homed;
  Axis.ErrorID := Axis.Servo.Fault;
  Axis.Fault := Axis.ErrorID <> MC_NO_ERROR;
  AXIS_UPDATE_STATE(Axis);
END_FUNCTION
