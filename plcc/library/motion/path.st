(* A path of constant-jerk phases, in counts and ticks, built up from its start.
   This runs in the scan: it is floating point, which the servo tick cannot afford. *)

TYPE
  PATH_DYNAMICS : STRUCT
    Velocity, Acceleration, Deceleration, Jerk : LREAL;
    InverseJerk : LREAL;  // 0 for a trapezoid, whose jerk phases take no time
    TopSpeed : LREAL;     // the axis's own limit
  END_STRUCT;

  PATH_POINT : STRUCT
    Position, Velocity, Acceleration : LREAL;
  END_STRUCT;

  PATH_PHASE : STRUCT
    Start : PATH_POINT;
    Jerk, Duration : LREAL;
  END_STRUCT;

  // At most: one phase to ease off, three to stop, three to set off, a cruise, three to stop.
  MOTION_PATH : STRUCT
    Phases : ARRAY[0..10] OF PATH_PHASE;
    Count : DINT;
    Tip : PATH_POINT;
  END_STRUCT;
END_TYPE

FUNCTION POINT_ADVANCE
  VAR_IN_OUT Point : PATH_POINT; END_VAR
  VAR_INPUT Jerk, Duration : LREAL; END_VAR
  VAR Gain, Mean : LREAL; END_VAR
  Gain := Jerk * Duration;
  Mean := 0.5 * Point.Acceleration + Gain * (1.0 / 6.0);
  Point.Position := Point.Position + Duration * (Point.Velocity + Duration * Mean);
  Point.Velocity := Point.Velocity + Duration * (Point.Acceleration + 0.5 * Gain);
  Point.Acceleration := Point.Acceleration + Gain;
END_FUNCTION

// The velocity that is left once the acceleration has been taken to zero.
FUNCTION EASED_VELOCITY : LREAL
  VAR_IN_OUT Point : PATH_POINT; Dynamics : PATH_DYNAMICS; END_VAR
  EASED_VELOCITY := Point.Velocity
    + 0.5 * Point.Acceleration * ABS(Point.Acceleration) * Dynamics.InverseJerk;
END_FUNCTION

FUNCTION PATH_APPEND
  VAR_IN_OUT Path : MOTION_PATH; END_VAR
  VAR_INPUT Jerk, Duration : LREAL; END_VAR
  IF Duration > 0.0 THEN
    Path.Phases[Path.Count].Start := Path.Tip;
    Path.Phases[Path.Count].Jerk := Jerk;
    Path.Phases[Path.Count].Duration := Duration;
    Path.Count := Path.Count + 1;
    POINT_ADVANCE(Path.Tip, Jerk, Duration);
  END_IF;
END_FUNCTION

(* A path may take over an acceleration that its own Jerk is too gentle to undo in time.
   If so, ease off just fast enough for the velocity to stay between Lowest and Highest. *)
FUNCTION PATH_EASE_OFF
  VAR_IN_OUT Path : MOTION_PATH; Dynamics : PATH_DYNAMICS; END_VAR
  VAR_INPUT Lowest, Highest : LREAL; END_VAR
  VAR Eased, Bound, Duration : LREAL; END_VAR
  Eased := EASED_VELOCITY(Path.Tip, Dynamics);
  Bound := LIMIT(MIN(Lowest, Path.Tip.Velocity), Eased, MAX(Highest, Path.Tip.Velocity));
  IF Bound <> Eased THEN
    Duration := 2.0 * (Bound - Path.Tip.Velocity) / Path.Tip.Acceleration;
    IF Duration > 0.0 THEN
      PATH_APPEND(Path, -Path.Tip.Acceleration / Duration, Duration);
    END_IF;
    Path.Tip.Velocity := Bound;
    Path.Tip.Acceleration := 0.0;
  END_IF;
END_FUNCTION

(* The quickest way to a steady Velocity. The acceleration goes:

          Peak   ________
                /        \
      Initial  /          \
                           \___
              Rise  Hold  Fall       *)
FUNCTION PATH_RAMP
  VAR_IN_OUT Path : MOTION_PATH; Dynamics : PATH_DYNAMICS; END_VAR
  VAR_INPUT Velocity, MaxPeak : LREAL; END_VAR
  VAR Falling : BOOL; Jerk, Initial, Gain, Reach, Peak, Rise, Hold, Fall : LREAL; END_VAR

  // Work as if the velocity had to rise.
  Falling := Velocity < EASED_VELOCITY(Path.Tip, Dynamics);
  Jerk := MIRRORED(Falling, Dynamics.Jerk);
  Initial := MIRRORED(Falling, Path.Tip.Acceleration);
  Gain := MIRRORED(Falling, Velocity - Path.Tip.Velocity);

  Reach := MAX(Gain + 0.5 * Initial * Initial * Dynamics.InverseJerk, 0.0);
  Peak := MaxPeak;
  IF Reach < Peak * Peak * Dynamics.InverseJerk THEN
    Peak := SQRT(Reach * Dynamics.Jerk);
  END_IF;
  Rise := ABS(Peak - Initial) * Dynamics.InverseJerk;
  Fall := Peak * Dynamics.InverseJerk;
  IF Peak = MaxPeak THEN
    Hold := (Gain - 0.5 * ((Initial + Peak) * Rise + Peak * Fall)) / Peak;
  END_IF;

  PATH_APPEND(Path, MIRRORED(Peak < Initial, Jerk), Rise);
  Path.Tip.Acceleration := MIRRORED(Falling, Peak);
  PATH_APPEND(Path, 0.0, Hold);
  PATH_APPEND(Path, -Jerk, Fall);
  Path.Tip.Velocity := Velocity;
  Path.Tip.Acceleration := 0.0;
END_FUNCTION

FUNCTION PATH_STOP
  VAR_IN_OUT Path : MOTION_PATH; Dynamics : PATH_DYNAMICS; END_VAR
  PATH_RAMP(Path, Dynamics, 0.0, Dynamics.Deceleration);
END_FUNCTION

// Up to, or down to, the cruising speed. Acceleration gains speed and Deceleration loses it.
FUNCTION PATH_SET_OFF
  VAR_IN_OUT Path : MOTION_PATH; Dynamics : PATH_DYNAMICS; END_VAR
  VAR_INPUT Backward : BOOL; END_VAR
  VAR Speed, MaxPeak : LREAL; END_VAR
  Speed := MIRRORED(Backward, EASED_VELOCITY(Path.Tip, Dynamics));
  IF Speed < 0.0 AND Dynamics.Acceleration <> Dynamics.Deceleration THEN
    PATH_STOP(Path, Dynamics);  // the limit changes as the axis turns round
  END_IF;
  MaxPeak := SEL(Speed > Dynamics.Velocity, Dynamics.Acceleration, Dynamics.Deceleration);
  PATH_RAMP(Path, Dynamics, MIRRORED(Backward, Dynamics.Velocity), MaxPeak);
END_FUNCTION

FUNCTION MIRRORED : LREAL
  VAR_INPUT Mirror : BOOL; Value : LREAL; END_VAR
  MIRRORED := SEL(Mirror, Value, -Value);
END_FUNCTION
