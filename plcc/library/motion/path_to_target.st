(* The quickest path to rest on a target, from any velocity and acceleration.

   Set off towards the target, and at the right moment switch to stopping. The later the switch,
   the further on the axis comes to rest, so there is one right moment. *)

VAR_GLOBAL CONSTANT
  PATH_TOLERANCE : LREAL := 0.001;  // counts; the profile's last segment takes this up
  PATH_LEAST_GAIN : LREAL := 0.1;   // of the miss, in a round of the search
  PATH_STRIDE : LREAL := 0.25;      // of the time that is left to search
END_VAR

FUNCTION PATH_TO_TARGET
  VAR_IN_OUT Path : MOTION_PATH; Dynamics : PATH_DYNAMICS; END_VAR
  VAR_INPUT Target : LREAL; END_VAR
  VAR Backward : BOOL; First : DINT; Short, Over : LREAL; Phase : PATH_PHASE; END_VAR

  Short := Target - REST_POSITION(Path.Tip, Dynamics);
  IF ABS(Short) > PATH_TOLERANCE THEN
    Backward := Short < 0.0;
    First := Path.Count;
    PATH_SET_OFF(Path, Dynamics, Backward);
    Short := MIRRORED(Backward, Target - REST_POSITION(Path.Tip, Dynamics));
    IF Short >= 0.0 THEN
      PATH_APPEND(Path, 0.0, Short / Dynamics.Velocity);
    ELSE  // no room to cruise: take phases back until the switch lies in the last one taken
      WHILE Short < 0.0 AND Path.Count > First DO
        Path.Count := Path.Count - 1;
        Phase := Path.Phases[Path.Count];
        Path.Tip := Phase.Start;
        Over := Short;
        Short := MIRRORED(Backward, Target - REST_POSITION(Path.Tip, Dynamics));
      END_WHILE;
      IF Short > 0.0 THEN
        PATH_APPEND(Path, Phase.Jerk,
                    SWITCHING_TIME(Phase, Dynamics, Target, Backward, Short, Over));
      END_IF;
    END_IF;
  END_IF;
  PATH_STOP(Path, Dynamics);
END_FUNCTION

// Where PATH_STOP would end. The search asks this many times, so it builds no phases.
FUNCTION REST_POSITION : LREAL
  VAR_IN_OUT Point : PATH_POINT; Dynamics : PATH_DYNAMICS; END_VAR
  VAR Backward : BOOL; Speed, Initial, Easing, Peak, Rise, Fall, Last, Travel : LREAL; END_VAR
  Easing := 0.5 * Point.Acceleration * ABS(Point.Acceleration) * Dynamics.InverseJerk;
  Backward := Point.Velocity < -Easing;
  Speed := MIRRORED(Backward, Point.Velocity);
  Initial := MIRRORED(Backward, Point.Acceleration);
  Peak := Dynamics.Deceleration;
  Fall := Peak * Dynamics.InverseJerk;
  IF Speed + ABS(Easing) < Peak * Fall THEN
    Peak := SQRT((Speed + ABS(Easing)) * Dynamics.Jerk);
    Fall := Peak * Dynamics.InverseJerk;
  END_IF;
  Rise := ABS(Peak + Initial) * Dynamics.InverseJerk;
  Last := 0.5 * Peak * Fall;  // the speed at which the deceleration starts to fall
  Travel := Rise * (Speed + Rise * (Initial + Initial - Peak) * (1.0 / 6.0))
    + Last * Fall * (1.0 / 3.0);
  IF Peak = Dynamics.Deceleration THEN
    Speed := Speed + 0.5 * Rise * (Initial - Peak);
    Travel := Travel + (Speed - Last) * (Speed + Last) / (Peak + Peak);
  END_IF;
  REST_POSITION := Point.Position + MIRRORED(Backward, Travel);
END_FUNCTION

(* How long to stay in Phase. Stopping from its start misses by Short (positive), and from its end
   by Over (negative). This is regula falsi, which shrinks the miss at an end that stays put (the
   Anderson-Bjorck rule). Travel grows about as the square of the time, so it compares roots.

   Near the end of a stop, the miss can stay almost level for a long while and then fall steeply.
   So a guess that gains little is followed by a stride towards the other end. *)
FUNCTION SWITCHING_TIME : LREAL
  VAR_IN_OUT Phase : PATH_PHASE; Dynamics : PATH_DYNAMICS; END_VAR
  VAR_INPUT Target : LREAL; Backward : BOOL; Short, Over : LREAL; END_VAR
  VAR
    Early, Late, Guess, Wanted, EarlyMiss, LateMiss, Miss, LastMiss, Share, Gain : LREAL;
    Stuck : BOOL;
    Point : PATH_POINT;
    Round : DINT;
  END_VAR
  Early := TIME_ON_THE_STOP(Phase, Dynamics);
  Late := Phase.Duration;
  Wanted := SQRT(Short);
  EarlyMiss := Wanted;
  LateMiss := Wanted - SQRT(Short - Over);
  Guess := Late;
  FOR Round := 1 TO 100 DO
    IF EarlyMiss = LateMiss THEN
      EXIT;
    END_IF;
    Share := EarlyMiss / (EarlyMiss - LateMiss);
    IF Stuck THEN
      Share := SEL(LastMiss > 0.0, MIN(Share, 1.0 - PATH_STRIDE), MAX(Share, PATH_STRIDE));
    END_IF;
    Guess := Early + (Late - Early) * Share;
    Point := Phase.Start;
    POINT_ADVANCE(Point, Phase.Jerk, Guess);
    Miss := MIRRORED(Backward, Target - REST_POSITION(Point, Dynamics));
    IF ABS(Miss) <= PATH_TOLERANCE THEN
      EXIT;
    END_IF;
    Miss := Wanted - SQRT(MAX(Short - Miss, 0.0));
    Gain := 1.0 - Miss / SEL(Miss > 0.0, LateMiss, EarlyMiss);
    Stuck := Gain < PATH_LEAST_GAIN;
    IF Miss > 0.0 THEN
      IF LastMiss > 0.0 AND NOT Stuck THEN LateMiss := LateMiss * Gain; END_IF;
      Early := Guess;
      EarlyMiss := Miss;
    ELSE
      IF LastMiss < 0.0 AND NOT Stuck THEN EarlyMiss := EarlyMiss * Gain; END_IF;
      Late := Guess;
      LateMiss := Miss;
    END_IF;
    LastMiss := Miss;
  END_FOR;
  SWITCHING_TIME := Guess;
END_FUNCTION

// Turning round begins just as stopping does. Until the two part, a switch changes nothing.
FUNCTION TIME_ON_THE_STOP : LREAL
  VAR_IN_OUT Phase : PATH_PHASE; Dynamics : PATH_DYNAMICS; END_VAR
  VAR Stop : MOTION_PATH; END_VAR
  Stop.Tip := Phase.Start;
  PATH_STOP(Stop, Dynamics);
  IF Stop.Count > 0 AND Stop.Phases[0].Jerk = Phase.Jerk
    AND Stop.Phases[0].Start.Acceleration = Phase.Start.Acceleration THEN
    TIME_ON_THE_STOP := MIN(Stop.Phases[0].Duration, Phase.Duration);
  END_IF;
END_FUNCTION
