(* Laying a cam's curve over the two axes' positions, in the scan that starts it. *)

(* Cycle 0 is the one that holds Meeting, the master's position as the slave joins the curve.
   Gives how far the curve has risen in the cycles before that one. *)
FUNCTION CAM_PLACE_MASTER : LREAL
  VAR_IN_OUT Link : COUPLING; Curve : CAM_CURVE; Held : CAM_INPUTS; Master : AXIS_REF; END_VAR
  VAR_INPUT MasterStart, Meeting : LINT; END_VAR
  VAR Whole, Along, Period : LREAL; END_VAR
  IF Curve.MasterAbsolute THEN
    Along := USER_POSITION(Master, Meeting);
  ELSE
    Along := USER_LENGTH(Master.Config, Meeting - MasterStart);
  END_IF;
  Whole := Along * Held.MasterScaling + Held.MasterOffset - Curve.First;
  Along := WRAPPED(Whole, SEL(Curve.Periodic, 0.0, Curve.Length));
  CAM_PLACE_MASTER := (Whole - Along) / Curve.Length * Curve.Rise;
  Period := COUNTS_IN(Master.Config, Curve.Length / Held.MasterScaling);
  Link.Master := Master.Number;
  Link.Source := Held.Source;
  Link.MasterOrigin := Meeting - ENCODER_LENGTH(Master.Config, Along / Held.MasterScaling);
  Link.InSync := TRUE;
  Link.Cam.Table := Held.Table;
  Link.Cam.Period := LREAL_TO_LINT(Period * CAM_SCALE);
  Link.Cam.Span.Factor := PHASE_FACTOR(Period);
  CAM_ENTER_CYCLE(Link, 0);
END_FUNCTION

// Gives how far the curve is from the slave when the master is at Meeting.
FUNCTION CAM_PLACE_SLAVE : LINT
  VAR_IN_OUT Link : COUPLING; Held : CAM_INPUTS; Slave : AXIS_REF; Meeting : SET_POINT; END_VAR
  VAR_INPUT Risen : LREAL; END_VAR
  VAR Gain, Position : LREAL; Start, Target : LINT; Curve : SET_POINT; END_VAR
  Gain := COUNTS_IN(Slave.Config, Held.SlaveScaling) * CAM_SCALE;
  Link.Cam.Gain := LREAL_TO_LINT(Gain);
  Link.Cam.Rise := LREAL_TO_LINT(Gain * CAM_CURVES[Held.Table].Rise);
  CAM_POINT(Curve, Link, Meeting);
  Start := PREDICTED_POSITION(Slave);
  IF CAM_SLAVE_IS_ABSOLUTE(Held) THEN
    Position := USER_LENGTH(Slave.Config, Curve.Position) + Risen * Held.SlaveScaling;
    Target := PLACE_OF(Slave, Position + Held.SlaveOffset, Start, mcShortestWay);
  ELSE  // a ramp leads to the curve as drawn from the slave; otherwise the slave is on it
    Target := Start + ENCODER_LENGTH(Slave.Config, Held.SlaveOffset)
      + SEL(Held.StartMode = mcRampIn, 0, Curve.Position);
  END_IF;
  Link.SlaveOrigin := Target - Curve.Position;
  CAM_PLACE_SLAVE := Target - Start;
END_FUNCTION

// On a modulo master, the next MasterSyncPosition that leaves room for the ramp.
FUNCTION CAM_SYNC_PLACE : LINT
  VAR_IN_OUT Held : CAM_INPUTS; Master : AXIS_REF; END_VAR
  VAR_INPUT MasterStart, Now : LINT; END_VAR
  IF CAM_CURVES[Held.Table].MasterAbsolute THEN
    CAM_SYNC_PLACE := PLACE_OF(
      Master, Held.SyncPosition, Now + ENCODER_LENGTH(Master.Config, Held.StartDistance),
      SEL(Held.StartDistance < 0.0, mcPositiveDirection, mcNegativeDirection));
  ELSE
    CAM_SYNC_PLACE := MasterStart + ENCODER_LENGTH(Master.Config, Held.SyncPosition);
  END_IF;
END_FUNCTION

// One more piece of curve, from the resting slave to the cam's own position, slope and curvature.
FUNCTION CAM_RAMP_IN
  VAR_IN_OUT Refusal : WORD; Link : COUPLING; Held : CAM_INPUTS; Master, Slave : AXIS_REF; END_VAR
  VAR_INPUT Now, Sync : LINT; END_VAR
  VAR Probe, Curve : SET_POINT; Start, Finish : MC_CAM_POINT; Length : LINT; END_VAR
  Length := ENCODER_LENGTH(Master.Config, Held.StartDistance);
  NOTE_ERROR(Refusal, Slave.Request.Start.Velocity <> 0, MC_AXIS_MOVING);
  NOTE_ERROR(Refusal, (Now - (Sync - Length)) * LIMIT(-1, Length, 1) > Master.Config.PositionWindow,
             MC_CAM_RAMP_TOO_LATE);
  Link.InSync := FALSE;
  Link.Cam.RampSpan.Origin := Sync - Length;
  Link.Cam.RampSpan.Length := Length;
  Link.Cam.RampSpan.Factor := PHASE_FACTOR(COUNTS_IN(Master.Config, Held.StartDistance));

  // With the master at a known velocity, the curve's rates are its slope and its curvature.
  Probe.Position := Sync;
  Probe.Velocity := FINE_RATE(Link.Cam.Span.Length / 1024);
  CAM_CURVE_POINT(Curve, Link, CAM_CURVES[Held.Table], Probe);
  Start.Slave := LINT_TO_LREAL(Slave.Request.Start.Position - Link.SlaveOrigin);
  Finish.Master := LINT_TO_LREAL(Length) / LINT_TO_LREAL(COARSE_RATE(Probe.Velocity));
  Finish.Slave := LINT_TO_LREAL(Curve.Position);
  Finish.Slope := LINT_TO_LREAL(Curve.Velocity);
  Finish.Curvature := LINT_TO_LREAL(Curve.Acceleration);
  CAM_JOIN(Link.Cam.RampTerms, Start, Finish, 1.0);
END_FUNCTION
