(* A slave on a cam, in the tick. Each cycle is placed from the count of cycles, so none drifts. *)

TYPE
  // A stretch of the master's travel, over which a phase goes from 0 to 1.
  CAM_SPAN : STRUCT
    Origin, Length, Factor : LINT;
  END_STRUCT;

  CAM_COUPLING : STRUCT
    Span : CAM_SPAN;       // the present cycle
    Cycle : LINT;
    Period, Rise : LINT;   // of master and slave in a cycle: counts, with 32 fraction bits
    Gain : LINT;           // from the curve to the slave's position
    RampSpan : CAM_SPAN;   // mcRampIn: from rest onto the curve
    RampTerms : CAM_TERMS;
    Table : MC_CAM_ID := 1;
    AtEnd : BOOL;          // since the last exchange
  END_STRUCT;
END_TYPE

FUNCTION CAM_POINT
  VAR_IN_OUT Next : SET_POINT; Link : COUPLING; Master : SET_POINT; END_VAR
  VAR Phase : SET_POINT; END_VAR
  IF NOT Link.InSync THEN
    CAM_PHASE(Phase, Link.Cam.RampSpan, Master);
    Link.InSync := (Master.Position - Link.Cam.RampSpan.Origin - Link.Cam.RampSpan.Length)
      * LIMIT(-1, Link.Cam.RampSpan.Length, 1) >= 0;
  END_IF;
  IF Link.InSync THEN
    CAM_CURVE_POINT(Next, Link, CAM_CURVES[Link.Cam.Table], Master);
  ELSE
    CAM_POLYNOMIAL(Next, Link.Cam.RampTerms, Phase);
  END_IF;
  Next.Position := Next.Position + Link.SlaveOrigin;
  Next.Velocity := FINE_RATE(Next.Velocity);
  Next.Acceleration := FINE_RATE(Next.Acceleration);
END_FUNCTION

// From SlaveOrigin, with 16 fraction bits throughout.
FUNCTION CAM_CURVE_POINT
  VAR_IN_OUT Next : SET_POINT; Link : COUPLING; Curve : CAM_CURVE; Master : SET_POINT; END_VAR
  VAR Phase : SET_POINT; Along : LINT; Index, Piece : DINT; END_VAR
  Along := Master.Position - Link.Cam.Span.Origin;
  IF Along >= Link.Cam.Span.Length OR Along < 0 THEN
    Link.Cam.AtEnd := Link.Cam.AtEnd OR Curve.Periodic OR Along > 0 OR Master.Velocity < 0;
    IF Curve.Periodic THEN
      CAM_ENTER_CYCLE(Link, Link.Cam.Cycle + SEL(Along < 0, 1, -1));
    END_IF;
  END_IF;
  CAM_PHASE(Phase, Link.Cam.Span, Master);
  Piece := 1;
  FOR Index := 2 TO CAM_MOST_POINTS - 1 DO
    IF Index > Curve.Count OR Phase.Position < Curve.Pieces[Index].Start THEN
      EXIT;
    END_IF;
    Piece := Index;
  END_FOR;
  Phase.Position := Phase.Position - Curve.Pieces[Piece].Start;
  POINT_SCALE(Phase, Phase, Curve.Pieces[Piece].Stretch);
  CAM_POLYNOMIAL(Next, Curve.Pieces[Piece].Terms, Phase);
  POINT_SCALE(Next, Next, Link.Cam.Gain);
  Next.Position := Next.Position + CAM_CYCLES(Link.Cam.Cycle, Link.Cam.Rise);
END_FUNCTION

FUNCTION CAM_ENTER_CYCLE
  VAR_IN_OUT Link : COUPLING; END_VAR
  VAR_INPUT Cycle : LINT; END_VAR
  VAR Start : LINT; END_VAR
  Start := CAM_CYCLES(Cycle, Link.Cam.Period);
  Link.Cam.Cycle := Cycle;
  Link.Cam.Span.Origin := Link.MasterOrigin + Start;
  Link.Cam.Span.Length := CAM_CYCLES(Cycle + 1, Link.Cam.Period) - Start;
END_FUNCTION

// Count * Each as a position, in two parts so that neither overflows.
FUNCTION CAM_CYCLES : LINT
  VAR_INPUT Count, Each : LINT; END_VAR
  CAM_CYCLES := Count * (Each / ONE_COUNT) + Count * (Each MOD ONE_COUNT) / ONE_COUNT;
END_FUNCTION

// Outside its span, a phase rests at the nearer end.
FUNCTION CAM_PHASE
  VAR_IN_OUT Phase : SET_POINT; Span : CAM_SPAN; Master : SET_POINT; END_VAR
  VAR Along, Within : LINT; END_VAR
  Along := Master.Position - Span.Origin;
  Within := LIMIT(MIN(Span.Length, 0), Along, MAX(Span.Length, 0));
  POINT_TO_PHASE(Phase, Master, Master.Position - Within, Span.Factor);
  IF Within <> Along THEN
    Phase.Velocity := 0;
    Phase.Acceleration := 0;
  END_IF;
END_FUNCTION

// Horner's rule, for the value and its first two derivatives at once.
FUNCTION CAM_POLYNOMIAL
  VAR_IN_OUT Next : SET_POINT; Terms : CAM_TERMS; Phase : SET_POINT; END_VAR
  VAR Value, Slope, HalfCurvature : LINT; Power : DINT; END_VAR
  Value := Terms[5];
  FOR Power := 4 TO 0 BY -1 DO
    HalfCurvature := SCALED(HalfCurvature, Phase.Position) + Slope;
    Slope := SCALED(Slope, Phase.Position) + Value;
    Value := SCALED(Value, Phase.Position) + Terms[Power];
  END_FOR;
  POINT_ON_CURVE(Next, Phase, Value, Slope, 2 * HalfCurvature);
END_FUNCTION
