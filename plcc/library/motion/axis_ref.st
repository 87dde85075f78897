(* An axis, as a program declares it and as the engines find its terminals and settings.

   The scan and the 1 ms servo tick each have their own part of it. The tick interrupts the scan,
   so neither touches the other's part: they meet only in AXIS_EXCHANGE. *)

TYPE
  AXIS_STATE : (Disabled, Standstill, Homing, DiscreteMotion, ContinuousMotion,
                SynchronizedMotion, Stopping, ErrorStop);

  // Switch inputs are pin levels. Limit switches are normally closed: TRUE until they trip.
  AXIS_IO : STRUCT
    Count, IndexCount, ProbeCount : UINT;
    IndexSeen, ProbeSeen, Home, Release, Alarm : BOOL;
    Limit1Negative, Limit1Positive, Limit2Negative, Limit2Positive : BOOL := TRUE;
    Halt : BOOL;   // the program has stopped for good
    Duty : UDINT;  // timer counts at the high level, over all of a tick's PWM periods
    Steps : INT;   // the timer clears this when it takes them, and sets Reverse to match
    Reverse, Enable, BrakeOpen : BOOL;
  END_STRUCT;

  // Filled in from machine.toml. An LREAL is in the user's units, a LINT in those of set_point.st.
  AXIS_CONFIG : STRUCT
    PositionPerUnit, UnitsPerPosition : LREAL;
    Modulo : LREAL;  // 0 if positions do not repeat
    MaxVelocity, UnhomedVelocity, ReleaseVelocity : LREAL;
    MaxAcceleration, MaxStopDeceleration, MaxJerk : LREAL;
    QuickStop : LINT;
    BrakingRoom : LINT;  // more than a quick stop from any speed needs
    SoftMin, SoftMax, JogMargin : LINT;
    SoftLimits, Endless, HasEncoder, HasProbe : BOOL;
    CountsPerTurn, MaxSlip : DINT;
    FollowingError, PositionWindow : LINT;
    SettleTicks, DebounceTicks, EnergiseTicks, BrakeTicks, ShortTicks : DINT;
    Gains : LOOP_GAINS;
    Steps : STEPS_CONFIG;
    Homing : HOMING_CONFIG;
  END_STRUCT;

  AXIS_PERMITS : STRUCT
    Power, Positive, Negative : BOOL;
  END_STRUCT;

  AXIS_ORDER : (NoOrder, FollowPlan, FindHome, Couple, Coast, StopQuickly);

  // From the scan to the servo.
  AXIS_REQUEST : STRUCT
    Permits : AXIS_PERMITS;
    Reset : BOOL;
    Order : AXIS_ORDER;
    HomePosition : LINT;
    Start : SET_POINT;  // where the plan takes over, once Predicted
    Predicted : BOOL;
    Plan : PROFILE;
  END_STRUCT;

  // By the encoder. A velocity is the travel in a tick.
  MEASURED_MOTION : STRUCT
    Position : LINT;
    Velocity : LINT;  // smoothed over 4 ticks
    Earlier : LINT;   // and over 16 more
  END_STRUCT;

  // From the servo to the scan.
  AXIS_REPORT : STRUCT
    Generator : SET_POINT_GENERATOR;
    Measured : MEASURED_MOTION;
    Offset : LINT;
    TicksPerScan : DINT;
    Powered, CutOff, Halted, WentBackward, OnLimit2, OnHomeSwitch : BOOL;
    NegativeLimit, PositiveLimit : WORD;  // the ErrorID of a switch that bars that way
  END_STRUCT;

  AXIS_SERVO_STATE : STRUCT
    Permits : AXIS_PERMITS;
    Encoder : AXIS_ENCODER;
    Measured : MEASURED_MOTION;
    Cam : HOME_SWITCH;
    Limit1Negative, Limit1Positive, Limit2Negative, Limit2Positive : LIMIT_SWITCH;
    Generator : SET_POINT_GENERATOR;
    Plan : PROFILE;
    Loop : POSITION_LOOP;
    Steps : STEP_TRAIN;
    Drive : AXIS_DRIVE;
    Homing : HOMING_SEQUENCE;
    Homed : BOOL;
    Offset : LINT;   // the machine's position less the encoder's; homing sets it
    Halt : WORD;     // why the servo gave up its command, if it did
    Fault : WORD;
    CutOff : BOOL;   // the fault keeps the drive off
    RestTicks : DINT;    // since the set point came to rest
    WindowTicks : DINT;  // of those, the latest spent in the position window
    ScanTicks : DINT;    // since the last exchange
  END_STRUCT;

  AXIS_REF : STRUCT
    // For programs to read
    Position : LREAL;       // by the encoder
    IndexDistance : LREAL;  // from the switch's edge to the index, at the latest homing
    State : AXIS_STATE;
    Homed : BOOL;
    Fault : BOOL;           // the state is ErrorStop
    ErrorID : WORD;         // and this is why
    // The scan's part
    Number : DINT := 1;     // in AXES
    Shift : LINT;           // the user's position less the machine's
    Override : MOVE_OVERRIDE;
    Command : AXIS_COMMAND;
    Request : AXIS_REQUEST;
    Report : AXIS_REPORT;
    // The servo's part
    Servo : AXIS_SERVO_STATE;
    Io : AXIS_IO;
    // Never written
    Config : AXIS_CONFIG;
  END_STRUCT;
END_TYPE
