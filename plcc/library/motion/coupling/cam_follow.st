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

FUNCTION CAM_POINT : SET_POINT
  VAR_IN_OUT Link : COUPLING; END_VAR
  VAR_INPUT Master : SET_POINT; END_VAR
  VAR Phase : SET_POINT; END_VAR
  IF NOT Link.InSync THEN
    Phase := CAM_PHASE(Link.Cam.RampSpan, Master);
    Link.InSync := (Master.Position - Link.Cam.RampSpan.Origin - Link.Cam.RampSpan.Length)
      * LIMIT(-1, Link.Cam.RampSpan.Length, 1) >= 0;
  END_IF;
  IF Link.InSync THEN
    CAM_POINT := CAM_CURVE_POINT(Link, CAM_CURVES[Link.Cam.Table], Master);
  ELSE
    CAM_POINT := CAM_POLYNOMIAL(Link.Cam.RampTerms, Phase);
  END_IF;
  CAM_POINT.Position := CAM_POINT.Position + Link.SlaveOrigin;
  CAM_POINT.Velocity := FINE_RATE(CAM_POINT.Velocity);
  CAM_POINT.Acceleration := FINE_RATE(CAM_POINT.Acceleration);
END_FUNCTION

// From SlaveOrigin, with 16 fraction bits throughout.
FUNCTION CAM_CURVE_POINT : SET_POINT
  VAR_IN_OUT Link : COUPLING; Curve : CAM_CURVE; END_VAR
  VAR_INPUT Master : SET_POINT; END_VAR
  VAR Phase : SET_POINT; Along : LINT; Index, Piece : DINT; END_VAR
  Along := Master.Position - Link.Cam.Span.Origin;
  IF Along >= Link.Cam.Span.Length OR Along < 0 THEN
    Link.Cam.AtEnd := Link.Cam.AtEnd OR Curve.Periodic OR Along > 0 OR Master.Velocity < 0;
    IF Curve.Periodic THEN
      CAM_ENTER_CYCLE(Link, Link.Cam.Cycle + SEL(Along < 0, 1, -1));
    END_IF;
  END_IF;
  Phase := CAM_PHASE(Link.Cam.Span, Master);
  Piece := 1;
  FOR Index := 2 TO CAM_MOST_POINTS - 1 DO
    IF Index > Curve.Count OR Phase.Position < Curve.Pieces[Index].Start THEN
      EXIT;
    END_IF;
    Piece := Index;
  END_FOR;
  Phase.Position := Phase.Position - Curve.Pieces[Piece].Start;
  Phase := POINT_SCALED(Phase, Curve.Pieces[Piece].Stretch);
  CAM_CURVE_POINT := POINT_SCALED(CAM_POLYNOMIAL(Curve.Pieces[Piece].Terms, Phase), Link.Cam.Gain);
  CAM_CURVE_POINT.Position := CAM_CURVE_POINT.Position + CAM_CYCLES(Link.Cam.Cycle, Link.Cam.Rise);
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
FUNCTION CAM_PHASE : SET_POINT
  VAR_IN_OUT Span : CAM_SPAN; END_VAR
  VAR_INPUT Master : SET_POINT; END_VAR
  VAR Within : SET_POINT; END_VAR
  Within.Position := Span.Origin
    + LIMIT(MIN(Span.Length, 0), Master.Position - Span.Origin, MAX(Span.Length, 0));
  IF Within.Position = Master.Position THEN
    Within := Master;
  END_IF;
  CAM_PHASE := PHASE_OF(Within, Span.Origin, Span.Factor);
END_FUNCTION

// Horner's rule, for the value and its first two derivatives at once.
FUNCTION CAM_POLYNOMIAL : SET_POINT
  VAR_IN_OUT Terms : CAM_TERMS; Phase : SET_POINT; END_VAR
  VAR Value, Slope, HalfCurvature : LINT; Power : DINT; END_VAR
  Value := Terms[5];
  FOR Power := 4 TO 0 BY -1 DO
    HalfCurvature := SCALED(HalfCurvature, Phase.Position) + Slope;
    Slope := SCALED(Slope, Phase.Position) + Value;
    Value := SCALED(Value, Phase.Position) + Terms[Power];
  END_FOR;
  CAM_POLYNOMIAL := POINT_ON_CURVE(Value, Slope, 2 * HalfCurvature, Phase);
END_FUNCTION
