(* A slave that moves a fixed ratio of its master's travel.

   In gear, its position is worked out from the master's whole travel since they meshed, so no
   rounding builds up. Before that it ramps to the geared velocity, in the tick, since the master
   may do anything meanwhile. *)

TYPE
  GEAR_COUPLING : STRUCT
    Ratio : LINT;
    Acceleration, Deceleration, Jerk : LINT;
    Flicker : LINT;  // how far a measured master's velocity wanders, as the slave sees it
  END_STRUCT;
END_TYPE

// Axes whose velocities match already, as at rest, are in gear at once and lose nothing.
FUNCTION GEAR_MESH
  VAR_IN_OUT Link : COUPLING; Now : SET_POINT; END_VAR
  VAR_INPUT Master : SET_POINT; END_VAR
  Link.MasterOrigin := Master.Position;
  Link.SlaveOrigin := Now.Position;
  Link.InSync := ABS(SCALED(Master.Velocity, Link.Gear.Ratio) - Now.Velocity)
    <= RATE_PER_POSITION + Link.Gear.Flicker;
END_FUNCTION

FUNCTION GEAR_POINT
  VAR_IN_OUT Next : SET_POINT; Link : COUPLING; Now, Master : SET_POINT; END_VAR
  POINT_SCALE(Next, Master, Link.Gear.Ratio);
  IF Link.InSync THEN
    Next.Position := Link.SlaveOrigin
      + SCALED(Master.Position - Link.MasterOrigin, Link.Gear.Ratio);
  ELSE
    Link.InSync := GEAR_CATCH_UP(Next, Link.Gear, Now);
    Next.Position := Now.Position + COARSE_RATE(Now.Velocity / 2 + Next.Velocity / 2);
    Link.MasterOrigin := Master.Position;
    Link.SlaveOrigin := Next.Position;
  END_IF;
END_FUNCTION

(* TRUE if the slave can take Next's velocity in this tick. If not, Next becomes the hardest step
   towards it that leaves time to ease off. Gap and Gain are mirrored so that Gap is positive. *)
FUNCTION GEAR_CATCH_UP : BOOL
  VAR_IN_OUT Next : SET_POINT; Gear : GEAR_COUPLING; Now : SET_POINT; END_VAR
  VAR Sign, Gap, Gain, Steepest, Trial, Step : LINT; END_VAR
  Gap := Next.Velocity - Next.Acceleration - Now.Velocity;
  Sign := SEL(Gap < 0, 1, -1);
  Gap := Gap * Sign;
  Gain := (Now.Acceleration - Next.Acceleration) * Sign;
  Steepest := SEL(Now.Velocity * Sign < 0, Gear.Acceleration, Gear.Deceleration);
  GEAR_CATCH_UP := MAX(Gap, ABS(Gap - Gain)) <= Gear.Jerk + Gear.Flicker
    AND ABS(Next.Velocity - Now.Velocity) <= Steepest + Gear.Flicker;
  IF GEAR_CATCH_UP THEN
    Next.Acceleration := Next.Velocity - Now.Velocity;
    RETURN;
  END_IF;
  FOR Step := 1 TO -1 BY -1 DO
    Trial := MAX(MIN(Gain + Step * Gear.Jerk, Steepest - Next.Acceleration * Sign),
                 Gain - Gear.Jerk);
    // Easing off from Trial gains Trial * (Trial + Jerk) / (2 * Jerk).
    IF Trial <= 0 OR SCALED(Trial / ONE_COUNT, Trial + Gear.Jerk)
                     <= SCALED(Gap / ONE_COUNT, 2 * Gear.Jerk) THEN
      EXIT;
    END_IF;
  END_FOR;
  Next.Acceleration := Next.Acceleration + Trial * Sign;
  Next.Velocity := Now.Velocity + Next.Acceleration;
  Next.JerkSixth := 0;
END_FUNCTION
