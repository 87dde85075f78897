(* What gears and cams share: a slave takes its set point from its master's, in every tick. *)

TYPE
  COUPLING : STRUCT
    Gear : GEAR_COUPLING;
    Cam : CAM_COUPLING;
    MasterOrigin, SlaveOrigin : LINT;  // two positions that go together
    TopSpeed : LINT;
    Master : DINT := 1;
    Source : MC_SOURCE;
    InSync : BOOL;
  END_STRUCT;

  // The exchange takes Scan to the servo when it couples, and brings back the news after that.
  SLAVE : STRUCT
    Scan, Servo : COUPLING;
  END_STRUCT;
END_TYPE

VAR_GLOBAL
  SLAVES : ARRAY[1..AXIS_COUNT] OF SLAVE;
END_VAR

FUNCTION IS_COUPLED : BOOL
  VAR_INPUT Leader : SET_POINT_LEADER; END_VAR
  IS_COUPLED := Leader = ByGear OR Leader = ByCam;
END_FUNCTION

FUNCTION CHECK_MASTER
  VAR_IN_OUT Refusal : WORD; END_VAR
  VAR_INPUT Master, Slave : DINT; Source : MC_SOURCE; END_VAR
  VAR Link : DINT; END_VAR
  NOTE_ERROR(Refusal, Source = mcCommandedValue, MC_UNSUPPORTED_SOURCE);
  FOR Link := 1 TO AXIS_COUNT DO
    NOTE_ERROR(Refusal, Master = Slave, MC_SLAVE_IS_ITS_OWN_MASTER);
    IF IS_COUPLED(AXES[Master].Command.Leader) THEN
      Master := SLAVES[Master].Scan.Master;
    END_IF;
  END_FOR;
END_FUNCTION

FUNCTION SLAVE_BEGIN
  VAR_IN_OUT Slave : AXIS_REF; Link : COUPLING; END_VAR
  VAR_INPUT Leader : SET_POINT_LEADER; END_VAR
  Link.TopSpeed := SLAVE_TOP_SPEED(Slave);
  SLAVES[Slave.Number].Scan := Link;
  Slave.Command.Leader := Leader;
  Slave.Command.Endless := TRUE;
  Slave.Request.Order := Couple;
END_FUNCTION

// With room for rounding, so that a slave can keep up with a master that is just as fast.
FUNCTION SLAVE_TOP_SPEED : LINT
  VAR_IN_OUT Slave : AXIS_REF; END_VAR
  SLAVE_TOP_SPEED := FACTOR_OF(SPEED_CAP(Slave) * VELOCITY_SCALE(Slave.Config) * 1.0005);
END_FUNCTION

// MC_GearOut and MC_CamOut: the slave keeps the velocity that it has.
FUNCTION SLAVE_RELEASE
  VAR_IN_OUT Call : BLOCK_CALL; Slave : AXIS_REF; END_VAR
  VAR_INPUT Execute : BOOL; Leader : SET_POINT_LEADER; END_VAR
  VAR Refusal : WORD; END_VAR
  IF CALL_STARTS(Call, Execute) THEN
    Refusal := STATE_REFUSAL(Slave, AXIS_STATE#ContinuousMotion, FALSE);
    NOTE_ERROR(Refusal, Slave.Command.Leader <> Leader, MC_NOT_COUPLED);
    IF Refusal = MC_NO_ERROR THEN
      COMMAND_BEGIN(Slave, AXIS_STATE#ContinuousMotion);
      Slave.Command.Endless := TRUE;
      Slave.Command.Reached := TRUE;
      Slave.Request.Order := Coast;
    END_IF;
    CALL_END(Call, Refusal);
  END_IF;
END_FUNCTION

FUNCTION SLAVE_COUPLE
  VAR_IN_OUT Slave : AXIS_REF; Both : SLAVE; END_VAR
  Both.Servo := Both.Scan;
  IF USES(MC_GearIn) THEN
    IF Slave.Command.Leader = ByGear THEN
      GEAR_MESH(Both.Servo, Slave.Servo.Generator.Now, MASTER_POINT(Both.Servo));
    END_IF;
  END_IF;
END_FUNCTION

FUNCTION SLAVE_REPORT
  VAR_IN_OUT Command : AXIS_COMMAND; Both : SLAVE; END_VAR
  IF IS_COUPLED(Command.Leader) THEN
    Both.Scan.InSync := Both.Servo.InSync;
    Command.Reached := SEL(Command.Leader = ByGear, Both.Servo.Cam.AtEnd, Both.Servo.InSync);
    Both.Servo.Cam.AtEnd := FALSE;
  END_IF;
END_FUNCTION

// A master that is not under control has no set value: it is turned by hand, or coasts.
FUNCTION MASTER_POINT : SET_POINT
  VAR_IN_OUT Link : COUPLING; END_VAR
  IF Link.Source = mcSetValue AND DRIVE_IN_CONTROL(AXES[Link.Master].Servo.Drive.Stage) THEN
    MASTER_POINT := AXES[Link.Master].Servo.Generator.Now;
  ELSE
    MASTER_POINT := MEASURED_POINT(AXES[Link.Master].Servo.Measured);
  END_IF;
END_FUNCTION

// The scan's view of MASTER_POINT, at the next exchange.
FUNCTION MASTER_PREDICTED : SET_POINT
  VAR_IN_OUT Master : AXIS_REF; END_VAR
  VAR_INPUT Source : MC_SOURCE; END_VAR
  IF Source = mcSetValue AND Master.Report.Powered THEN
    PREDICTED_POSITION(Master);
    MASTER_PREDICTED := Master.Request.Start;
  ELSE
    MASTER_PREDICTED := MEASURED_POINT(Master.Report.Measured);
    MASTER_PREDICTED.Position := MASTER_PREDICTED.Position
      + Master.Report.Measured.Velocity * Master.Report.TicksPerScan;
  END_IF;
END_FUNCTION

FUNCTION MEASURED_POINT : SET_POINT
  VAR_IN_OUT Measured : MEASURED_MOTION; END_VAR
  MEASURED_POINT.Position := Measured.Position;
  MEASURED_POINT.Velocity := FINE_RATE(Measured.Velocity);
END_FUNCTION

// Masters before slaves, however long the chain and in whatever order the axes were declared.
FUNCTION SLAVES_SERVO
  VAR Waiting : ARRAY[1..AXIS_COUNT] OF BOOL; Round, Number : DINT; END_VAR
  FOR Number := 1 TO AXIS_COUNT DO
    Waiting[Number] := IS_COUPLED(AXES[Number].Servo.Generator.Leader);
  END_FOR;
  FOR Round := 2 TO AXIS_COUNT DO
    FOR Number := 1 TO AXIS_COUNT DO
      IF Waiting[Number] AND NOT Waiting[SLAVES[Number].Servo.Master] THEN
        Waiting[Number] := FALSE;
        SLAVE_SERVO(AXES[Number].Servo, AXES[Number].Config, SLAVES[Number].Servo);
      END_IF;
    END_FOR;
  END_FOR;
END_FUNCTION

// The layout of the limits counts on the slave's own top speed, whatever the master asks for.
FUNCTION SLAVE_SERVO
  VAR_IN_OUT Servo : AXIS_SERVO_STATE; Config : AXIS_CONFIG; Link : COUPLING; END_VAR
  VAR Master, Next : SET_POINT; Jump, Jolt : LINT; END_VAR
  Master := MASTER_POINT(Link);
  IF USES(MC_GearIn) THEN
    IF Servo.Generator.Leader = ByGear THEN
      GEAR_POINT(Next, Link, Servo.Generator.Now, Master);
    END_IF;
  END_IF;
  IF USES(MC_CamIn) THEN
    IF Servo.Generator.Leader = ByCam THEN
      CAM_POINT(Next, Link, Master);
    END_IF;
  END_IF;
  Jump := ABS(Next.Position - Servo.Generator.Now.Position - COARSE_RATE(Next.Velocity));
  Jolt := ABS(Next.Velocity - Servo.Generator.Now.Velocity);
  Next.Acceleration := LIMIT(-Config.QuickStop, Next.Acceleration, Config.QuickStop);
  SERVO_BE_LED(Servo, Config, Next, SEL(
    ABS(Next.Velocity) > Link.TopSpeed OR Jump > Config.FollowingError / 2
      OR Jolt > Config.QuickStop + Config.QuickStop / 2048,
    MC_NO_ERROR, MC_SLAVE_TOO_FAST));
END_FUNCTION
