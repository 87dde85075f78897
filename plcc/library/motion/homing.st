(* Homing on one edge of a switch. It runs in the servo tick, so it is the same at any scan period.
   A method is a switch, three directions and whether to take the index. Method 7, from beyond
   the cam:

                 index   edge      cam              limit 1
      -------------|------[=========]------------------[====
                                          o---Search---> Turn
                       <------Leave------<----Return----
                       --Enter->
                   <-Index-<-Approach                           *)

TYPE
  HOMING_CONFIG : STRUCT
    SearchDirection : LINT;  // 1 or -1: where to look first, when off the cam
    LeaveDirection : LINT;   // off the cam, over the edge that counts
    FinalDirection : LINT;   // always the same, so that backlash cancels
    LimitSide : LINT;        // the end whose limit 1 is the switch, or 0
    UsesSwitch, UsesIndex : BOOL;
    Turns : BOOL;            // at the limit 1 that ends the search
    SearchVelocity, ApproachVelocity, Acceleration : LINT;
    BackOff, MaxSearch, MaxLeave, MaxCam, MaxIndex, IndexNear, IndexFar : LINT;
    PhaseTicks : DINT;
  END_STRUCT;

  HOMING_PHASE : (NotHoming, Searching, Turning, Returning, Leaving, Entering, Approaching,
                  Indexing, HomeFound);

  HOMING_SEQUENCE : STRUCT
    Phase : HOMING_PHASE;
    Direction : LINT;
    Bound : LINT;    // the phase fails if it gets to this position,
    Failure : WORD;  // with this ErrorID
    TicksLeft : DINT;
    Position : LINT;  // what the user calls home
    Captured : LINT;  // where the encoder found it
    IndexDistance : LINT;
  END_STRUCT;
END_TYPE

FUNCTION HOMING_START
  VAR_IN_OUT Servo : AXIS_SERVO_STATE; Config : AXIS_CONFIG; END_VAR
  VAR_INPUT Position : LINT; END_VAR
  Servo.Homed := FALSE;
  Servo.Homing.Position := Position;
  Servo.Homing.IndexDistance := 0;
  IF Config.Homing.UsesSwitch THEN
    HOMING_ENTER(Servo, Config,
                 SEL(Servo.Cam.Active, HOMING_PHASE#Searching, HOMING_PHASE#Leaving));
  ELSE  // as if the slow approach had found the edge here
    Servo.Cam.Edge := Servo.Encoder.Position;
    HOMING_ENTER(Servo, Config, HOMING_PHASE#Approaching);
    HOMING_ENTER(Servo, Config,
                 SEL(Config.Homing.UsesIndex, HOMING_PHASE#HomeFound, HOMING_PHASE#Indexing));
  END_IF;
END_FUNCTION

// TRUE on the switch that the method homes on.
FUNCTION HOMING_SWITCH : BOOL
  VAR_IN_OUT Method : HOMING_CONFIG; Io : AXIS_IO; END_VAR
  IF Method.LimitSide = 0 THEN
    HOMING_SWITCH := Io.Home;
  ELSE
    HOMING_SWITCH := NOT SEL(Method.LimitSide > 0, Io.Limit1Negative, Io.Limit1Positive);
  END_IF;
END_FUNCTION

FUNCTION HOMING_STEP
  VAR_IN_OUT Servo : AXIS_SERVO_STATE; Config : AXIS_CONFIG; END_VAR
  VAR Next : HOMING_PHASE; LimitAhead : BOOL; END_VAR
  IF Servo.Homing.Phase = HOMING_PHASE#NotHoming OR Servo.Homing.Phase = HOMING_PHASE#HomeFound THEN
    RETURN;
  END_IF;
  LimitAhead := Servo.Homing.Direction <> Config.Homing.LimitSide
    AND SEL(Servo.Homing.Direction > 0, Servo.Limit1Negative.Tripped, Servo.Limit1Positive.Tripped);
  Next := HOMING_NEXT(Servo, Config.Homing, LimitAhead);
  Servo.Homing.TicksLeft := Servo.Homing.TicksLeft - 1;

  IF Servo.Cam.Noisy AND Servo.Homing.Phase <> HOMING_PHASE#Indexing THEN
    SERVO_FAULT(Servo, Config, MC_HOME_SWITCH_NOISY);  // noise can pass for an edge, anywhere
  ELSIF Next <> Servo.Homing.Phase THEN
    HOMING_ENTER(Servo, Config, Next);
  ELSIF (LimitAhead AND Next <> HOMING_PHASE#Turning)
     OR (Servo.Encoder.Position - Servo.Homing.Bound) * Servo.Homing.Direction >= 0 THEN
    SERVO_FAULT(Servo, Config, Servo.Homing.Failure);
  ELSIF Servo.Homing.TicksLeft <= 0 THEN
    SERVO_FAULT(Servo, Config, MC_HOME_TIMEOUT);
  END_IF;
END_FUNCTION

// What ends each phase, and which comes next.
FUNCTION HOMING_NEXT : HOMING_PHASE
  VAR_IN_OUT Servo : AXIS_SERVO_STATE; Method : HOMING_CONFIG; END_VAR
  VAR_INPUT LimitAhead : BOOL; END_VAR
  VAR EndsLeaving, PastEdge, AtSpeed : BOOL; END_VAR
  EndsLeaving := Method.FinalDirection = Method.LeaveDirection;
  PastEdge := (Servo.Encoder.Position - Servo.Cam.Edge) * Servo.Homing.Direction >= Method.BackOff;
  AtSpeed := Servo.Generator.Now.Velocity = Servo.Generator.RampVelocity;

  HOMING_NEXT := Servo.Homing.Phase;
  CASE Servo.Homing.Phase OF
    HOMING_PHASE#Searching, HOMING_PHASE#Returning:
      IF Servo.Cam.Active THEN
        HOMING_NEXT := SEL(Servo.Homing.Direction = Method.LeaveDirection,
                           HOMING_PHASE#Entering, HOMING_PHASE#Leaving);
      ELSIF LimitAhead AND Method.Turns AND Servo.Homing.Phase = HOMING_PHASE#Searching THEN
        HOMING_NEXT := HOMING_PHASE#Turning;
      END_IF;
    HOMING_PHASE#Turning:
      IF AtSpeed THEN
        HOMING_NEXT := HOMING_PHASE#Returning;
      END_IF;
    HOMING_PHASE#Leaving:
      IF PastEdge AND NOT Servo.Cam.Active THEN
        HOMING_NEXT := SEL(EndsLeaving, HOMING_PHASE#Approaching, HOMING_PHASE#Entering);
      END_IF;
    HOMING_PHASE#Entering:
      IF PastEdge AND Servo.Cam.Active THEN
        HOMING_NEXT := SEL(EndsLeaving, HOMING_PHASE#Leaving, HOMING_PHASE#Approaching);
      END_IF;
    HOMING_PHASE#Approaching:
      IF AtSpeed AND Servo.Cam.Changed AND (Servo.Cam.Active XOR EndsLeaving) THEN
        HOMING_NEXT := SEL(Method.UsesIndex, HOMING_PHASE#HomeFound, HOMING_PHASE#Indexing);
      END_IF;
    HOMING_PHASE#Indexing:
      IF Servo.Encoder.IndexSeen THEN
        HOMING_NEXT := HOMING_PHASE#HomeFound;
      END_IF;
  END_CASE;
END_FUNCTION

// Which way each phase goes, how fast, how far at most, and what it means if it gets that far.
FUNCTION HOMING_ENTER
  VAR_IN_OUT Servo : AXIS_SERVO_STATE; Config : AXIS_CONFIG; END_VAR
  VAR_INPUT Phase : HOMING_PHASE; END_VAR
  Servo.Homing.Phase := Phase;
  Servo.Homing.TicksLeft := Config.Homing.PhaseTicks;
  CASE Phase OF
    HOMING_PHASE#Searching:
      HOMING_MOVE(Servo, Config.Homing, Config.Homing.SearchDirection,
                  Config.Homing.SearchVelocity, Config.Homing.MaxSearch, MC_HOME_SWITCH_NOT_FOUND);
    HOMING_PHASE#Turning:
      GENERATOR_RAMP(Servo.Generator, 0, Config.QuickStop);
    HOMING_PHASE#Returning:
      HOMING_MOVE(Servo, Config.Homing, -Config.Homing.SearchDirection,
                  Config.Homing.SearchVelocity, Config.Homing.MaxSearch, MC_HOME_SWITCH_NOT_FOUND);
    HOMING_PHASE#Leaving:
      HOMING_MOVE(Servo, Config.Homing, Config.Homing.LeaveDirection,
                  Config.Homing.SearchVelocity, Config.Homing.MaxLeave, MC_HOME_SWITCH_STUCK);
    HOMING_PHASE#Entering:
      HOMING_MOVE(Servo, Config.Homing, -Config.Homing.LeaveDirection,
                  Config.Homing.SearchVelocity, Config.Homing.MaxCam, MC_HOME_SWITCH_LOST);
    HOMING_PHASE#Approaching:
      HOMING_MOVE(Servo, Config.Homing, Config.Homing.FinalDirection,
                  Config.Homing.ApproachVelocity, Config.Homing.MaxCam, MC_HOME_EDGE_NOT_FOUND);
    HOMING_PHASE#Indexing:
      Servo.Homing.Captured := Servo.Cam.Edge;
      Servo.Homing.Bound := Servo.Cam.Edge + Servo.Homing.Direction * Config.Homing.MaxIndex;
      Servo.Homing.Failure := MC_HOME_INDEX_NOT_FOUND;
    HOMING_PHASE#HomeFound:
      GENERATOR_RAMP(Servo.Generator, 0, Config.Homing.Acceleration);
      HOMING_CAPTURE(Servo, Config);
  END_CASE;
END_FUNCTION

FUNCTION HOMING_MOVE
  VAR_IN_OUT Servo : AXIS_SERVO_STATE; Method : HOMING_CONFIG; END_VAR
  VAR_INPUT Direction, Speed, MaxTravel : LINT; Failure : WORD; END_VAR
  GENERATOR_RAMP(Servo.Generator, Direction * Speed, Method.Acceleration);
  Servo.Homing.Direction := Direction;
  Servo.Homing.Bound := Servo.Encoder.Position + Direction * MaxTravel;
  Servo.Homing.Failure := Failure;
END_FUNCTION

FUNCTION HOMING_CAPTURE
  VAR_IN_OUT Servo : AXIS_SERVO_STATE; Config : AXIS_CONFIG; END_VAR
  VAR Distance : LINT; END_VAR
  IF NOT Config.Homing.UsesIndex THEN
    Servo.Homing.Captured := Servo.Cam.Edge;
    RETURN;
  END_IF;
  Distance := ABS(Servo.Encoder.IndexPosition - Servo.Homing.Captured);
  Servo.Homing.IndexDistance := Distance;
  Servo.Homing.Captured := Servo.Encoder.IndexPosition;
  // Close to the edge, the switch's scatter would choose between pulses a whole turn apart.
  IF Distance < Config.Homing.IndexNear OR Distance > Config.Homing.IndexFar THEN
    SERVO_FAULT(Servo, Config, MC_HOME_INDEX_TOO_CLOSE);
  END_IF;
END_FUNCTION

// The end whose limit 1 is no fault just now, since homing turns or homes on it; or 0.
FUNCTION HOMING_EXPECTS : LINT
  VAR_IN_OUT Homing : HOMING_SEQUENCE; Method : HOMING_CONFIG; END_VAR
  IF Homing.Phase = HOMING_PHASE#Turning THEN
    HOMING_EXPECTS := Homing.Direction;
  ELSIF Homing.Phase <> HOMING_PHASE#NotHoming THEN
    HOMING_EXPECTS := Method.LimitSide;
  END_IF;
END_FUNCTION
