(* The set point, tick by tick, in integers.

   A position is in encoder counts with 16 fraction bits, which lasts 22 years at 200,000 counts
   a second. A rate is in counts per tick, per tick² or per tick³, with 48 fraction bits. *)

VAR_GLOBAL CONSTANT
  ONE_COUNT : LINT := 65536;
  RATE_PER_POSITION : LINT := 4294967296;
  ENDLESS_TICKS : LINT := 9223372036854775807;
END_VAR

TYPE
  SET_POINT : STRUCT
    Position, Velocity, Acceleration, JerkSixth : LINT;
  END_STRUCT;

  PROFILE_SEGMENT : STRUCT
    First : SET_POINT;
    Ticks : LINT;
  END_STRUCT;

  // Segments of constant jerk. The last never ends.
  PROFILE : STRUCT
    Segments : ARRAY[0..11] OF PROFILE_SEGMENT;
    Count : DINT;
  END_STRUCT;

  SET_POINT_LEADER : (NoLeader, ByGear, ByCam, ByGroup);

  // Follows a profile, or ramps to a velocity, which needs no planner, or is led by other axes.
  SET_POINT_GENERATOR : STRUCT
    Now : SET_POINT;
    Remainder : LINT;  // travel too small for Position, as a rate
    TicksLeft : LINT;
    RampVelocity, RampAcceleration : LINT;
    NextSegment : DINT;
    Leader : SET_POINT_LEADER;
    Following : BOOL;
  END_STRUCT;
END_TYPE

FUNCTION GENERATOR_FOLLOW
  VAR_IN_OUT Generator : SET_POINT_GENERATOR; END_VAR
  Generator.Leader := NoLeader;
  Generator.Following := TRUE;
  Generator.NextSegment := 0;
  Generator.TicksLeft := 0;
END_FUNCTION

FUNCTION GENERATOR_RAMP
  VAR_IN_OUT Generator : SET_POINT_GENERATOR; END_VAR
  VAR_INPUT Velocity, Acceleration : LINT; END_VAR
  Generator.Leader := NoLeader;
  Generator.Following := FALSE;
  Generator.RampVelocity := Velocity;
  Generator.RampAcceleration := Acceleration;
  Generator.Now.JerkSixth := 0;
END_FUNCTION

// Until the next ramp or profile, so any halt also ends a coupling.
FUNCTION GENERATOR_LEAD
  VAR_IN_OUT Generator : SET_POINT_GENERATOR; END_VAR
  VAR_INPUT Leader : SET_POINT_LEADER; END_VAR
  GENERATOR_RAMP(Generator, 0, 0);
  Generator.Leader := Leader;
END_FUNCTION

FUNCTION GENERATOR_PLACE
  VAR_IN_OUT Generator : SET_POINT_GENERATOR; END_VAR
  VAR_INPUT Position : LINT; END_VAR
  GENERATOR_RAMP(Generator, 0, 0);
  Generator.Now.Position := Position;
  Generator.Now.Velocity := 0;
  Generator.Now.Acceleration := 0;
END_FUNCTION

FUNCTION GENERATOR_STEP
  VAR_IN_OUT Generator : SET_POINT_GENERATOR; Plan : PROFILE; END_VAR
  IF NOT Generator.Following THEN
    Generator.Now.Acceleration := LIMIT(
      -Generator.RampAcceleration,
      Generator.RampVelocity - Generator.Now.Velocity,
      Generator.RampAcceleration);
    SET_POINT_INTEGRATE(Generator.Now, Generator.Remainder);
  ELSIF Generator.TicksLeft > 0 THEN
    Generator.TicksLeft := Generator.TicksLeft - 1;
    SET_POINT_INTEGRATE(Generator.Now, Generator.Remainder);
  ELSE  // each segment starts from exact values, so rounding never builds up
    Generator.Now := Plan.Segments[Generator.NextSegment].First;
    Generator.TicksLeft := Plan.Segments[Generator.NextSegment].Ticks - 1;
    Generator.NextSegment := Generator.NextSegment + 1;
    Generator.Remainder := 0;
  END_IF;
END_FUNCTION

FUNCTION GENERATOR_AT_REST : BOOL
  VAR_IN_OUT Generator : SET_POINT_GENERATOR; Plan : PROFILE; END_VAR
  GENERATOR_AT_REST := Generator.Now.Velocity = 0
    AND SEL(Generator.Following, Generator.RampVelocity = 0, Generator.NextSegment = Plan.Count);
END_FUNCTION

// One tick of a cubic.
FUNCTION SET_POINT_INTEGRATE
  VAR_IN_OUT Point : SET_POINT; Remainder : LINT; END_VAR
  VAR Travel : LINT; END_VAR
  Travel := Remainder + Point.Velocity + Point.Acceleration / 2 + Point.JerkSixth;
  Point.Position := Point.Position + Travel / RATE_PER_POSITION;
  Remainder := Travel MOD RATE_PER_POSITION;
  Point.Velocity := Point.Velocity + Point.Acceleration + 3 * Point.JerkSixth;
  Point.Acceleration := Point.Acceleration + 6 * Point.JerkSixth;
END_FUNCTION

// A rate with a position's 16 fraction bits, so that two of them can be multiplied.
FUNCTION COARSE_RATE : LINT
  VAR_INPUT Rate : LINT; END_VAR
  COARSE_RATE := Rate / RATE_PER_POSITION;
END_FUNCTION
