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
  IF USES(MC_GearIn, MC_CamIn) THEN
    SLAVE_REPORT(Axis.Command, SLAVES[Axis.Number]);
  END_IF;
  IF USES(MC_TouchProbe) THEN
    PROBE_EXCHANGE(PROBES[Axis.Number]);
  END_IF;
  EXCHANGE_REPORT(Axis);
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
  IF Axis.Command.Motion = AXIS_STATE#Homing THEN
    Axis.IndexDistance := USER_LENGTH(Axis.Config, Axis.Servo.Homing.IndexDistance);
  END_IF;
  IF Axis.Servo.Fault <> MC_NO_ERROR THEN
    COMMAND_END(Axis, Axis.Servo.Fault);
  ELSIF NOT Axis.Report.Powered THEN
    COMMAND_BEGIN(Axis, AXIS_STATE#Standstill);
  ELSIF Axis.Request.Order <> NoOrder THEN
    EXCHANGE_ORDER(Axis, Axis.Servo, Axis.Request);
  ELSIF Axis.Servo.Halt <> MC_NO_ERROR OR NOT (Axis.Command.Endless OR Axis.Command.Pending) THEN
    EXCHANGE_SETTLE(Axis, Axis.Servo);
  END_IF;
  // Reached is from the exchange before, so the block has shown it by now.
  IF Axis.Command.Reached AND Axis.Command.NextMotion <> AXIS_STATE#Standstill
    AND NOT Axis.Command.Pending AND Axis.Servo.Halt = MC_NO_ERROR THEN
    COMMAND_ADVANCE(Axis.Command);
  END_IF;
  IF Axis.Command.Move.Kind = AtVelocity THEN
    Axis.Command.Reached := NOT Axis.Command.Move.Unplanned
      AND COARSE_RATE(Axis.Servo.Generator.Now.Velocity - Axis.Command.Move.Cruise) = 0;
  END_IF;
END_FUNCTION

FUNCTION EXCHANGE_SETTLE
  VAR_IN_OUT Axis : AXIS_REF; Servo : AXIS_SERVO_STATE; END_VAR
  IF Servo.WindowTicks = SETTLED_TICKS THEN
    IF Servo.Homing.Phase = HOMING_PHASE#HomeFound THEN
      Servo.Homing.Phase := HOMING_PHASE#NotHoming;
      Servo.Offset := Servo.Homing.Position - Servo.Homing.Captured;
      Servo.Homed := TRUE;
      Axis.Shift := 0;
    END_IF;
    COMMAND_END(Axis, SEL(Servo.Halt = MC_NO_ERROR, Servo.Halt, Axis.Command.Outcome));
  ELSIF Servo.RestTicks = Axis.Config.SettleTicks THEN
    SERVO_FAULT(Servo, Axis.Config, MC_NOT_IN_POSITION);
    COMMAND_END(Axis, MC_NOT_IN_POSITION);
  END_IF;
END_FUNCTION

FUNCTION EXCHANGE_ORDER
  VAR_IN_OUT Axis : AXIS_REF; Servo : AXIS_SERVO_STATE; Request : AXIS_REQUEST; END_VAR
  Servo.RestTicks := 0;
  Servo.WindowTicks := 0;
  CASE Request.Order OF
    FindHome:
      Servo.Halt := MC_NO_ERROR;
      HOMING_START(Servo, Axis.Config, Request.HomePosition);
    FollowPlan:
      IF Request.Start.Position = Servo.Generator.Now.Position
        AND Request.Start.Velocity = Servo.Generator.Now.Velocity THEN
        Servo.Halt := MC_NO_ERROR;
        Servo.Homing.Phase := HOMING_PHASE#NotHoming;
        Servo.Plan := Request.Plan;
        GENERATOR_FOLLOW(Servo.Generator);
      ELSE
        // While the scan was planning, the servo halted or homing turned, so the plan does not
        // join on. After a halt its reason fails the command. Only a stop displaces homing.
        SERVO_HALT(Servo, Axis.Config, MC_NO_ERROR);
      END_IF;
    Couple:
      Servo.Halt := MC_NO_ERROR;
      GENERATOR_LEAD(Servo.Generator, Axis.Command.Leader);
      IF USES(MC_GearIn, MC_CamIn) THEN
        SLAVE_COUPLE(Axis, SLAVES[Axis.Number]);
      END_IF;
    Coast:
      IF Servo.Halt = MC_NO_ERROR THEN
        GENERATOR_RAMP(Servo.Generator, Servo.Generator.Now.Velocity, 0);
      END_IF;
    StopQuickly:
      SERVO_HALT(Servo, Axis.Config, MC_NO_ERROR);
  END_CASE;
END_FUNCTION

FUNCTION EXCHANGE_REPORT
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  Axis.Request.Order := NoOrder;
  Axis.Request.Predicted := FALSE;
  SERVO_REPORT(Axis.Report, Axis.Servo);
END_FUNCTION

FUNCTION SERVO_REPORT
  VAR_IN_OUT Report : AXIS_REPORT; Servo : AXIS_SERVO_STATE; END_VAR
  Report.Generator := Servo.Generator;
  Report.Measured := Servo.Measured;
  Report.Offset := Servo.Offset;
  Report.TicksPerScan := Servo.ScanTicks;
  Servo.ScanTicks := 0;
  Report.CutOff := Servo.CutOff;
  Report.Halted := Servo.Halt <> MC_NO_ERROR;
  IF Servo.Generator.Now.Velocity <> 0 THEN
    Report.WentBackward := Servo.Generator.Now.Velocity < 0;
  END_IF;
  Report.OnHomeSwitch := Servo.Cam.Active;
  Report.OnLimit2 := Servo.Limit2Negative.Tripped OR Servo.Limit2Positive.Tripped;
  Report.NegativeLimit := LIMIT_TRIPPED(
    Servo.Limit1Negative, Servo.Limit2Negative, MC_LIMIT1_NEGATIVE, MC_LIMIT2_NEGATIVE);
  Report.PositiveLimit := LIMIT_TRIPPED(
    Servo.Limit1Positive, Servo.Limit2Positive, MC_LIMIT1_POSITIVE, MC_LIMIT2_POSITIVE);
END_FUNCTION

FUNCTION EXCHANGE_PUBLISH
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  Axis.Position := USER_POSITION(Axis, Axis.Report.Measured.Position);
  Axis.Homed := Axis.Servo.Homed;
  Axis.ErrorID := Axis.Servo.Fault;
  Axis.Fault := Axis.ErrorID <> MC_NO_ERROR;
  AXIS_UPDATE_STATE(Axis);
END_FUNCTION
