(* A cam's table, and the curve that MC_CamTableSelect makes of it.

   Between two points the curve is the polynomial of degree 5 that has each point's position,
   slope and curvature. Left at 0, those give the 3-4-5 rise from one dwell to the next. *)

VAR_GLOBAL CONSTANT
  CAM_MOST_POINTS : DINT := 16;
  CAM_MOST_TABLES : DINT := 4;
  CAM_LEAST_PIECE : LREAL := 0.001;   // of the whole table
  CAM_MOST_REACH : LREAL := 1.0E6;    // so that the sums of terms stay in 64 bits
  CAM_SCALE : LREAL := 4294967296.0;  // a curve is in the user's units, with 32 fraction bits
END_VAR

TYPE
  MC_CAM_POINT : STRUCT
    Master, Slave, Slope, Curvature : LREAL;
  END_STRUCT;

  MC_CAM_REF : STRUCT
    Count : INT;
    Points : ARRAY[1..CAM_MOST_POINTS] OF MC_CAM_POINT;
  END_STRUCT;

  MC_CAM_ID : DINT;

  CAM_TERMS : ARRAY[0..5] OF LINT;  // of a polynomial in a phase from 0 to 1

  CAM_PIECE : STRUCT
    Start, Stretch : LINT;  // from the table's phase to the piece's
    Terms : CAM_TERMS;
  END_STRUCT;

  CAM_CURVE : STRUCT
    Pieces : ARRAY[1..CAM_MOST_POINTS - 1] OF CAM_PIECE;
    First, Length, Rise : LREAL;
    Reach : LREAL;
    Count : DINT;
    Periodic, MasterAbsolute, SlaveAbsolute : BOOL;
  END_STRUCT;
END_TYPE

VAR_GLOBAL
  CAM_CURVES : ARRAY[1..CAM_MOST_TABLES] OF CAM_CURVE;
  CAM_CURVES_TAKEN : DINT;
END_VAR

// Each instance keeps one curve, so later changes to CamTable need a new edge.
FUNCTION_BLOCK MC_CamTableSelect
  VAR_IN_OUT Master, Slave : AXIS_REF; CamTable : MC_CAM_REF; END_VAR
  VAR_INPUT
    Execute, Periodic, MasterAbsolute, SlaveAbsolute : BOOL;
    ExecutionMode : MC_EXECUTION_MODE;
  END_VAR
  VAR_OUTPUT Done, Busy, Error : BOOL; ErrorID : WORD; CamTableID : MC_CAM_ID; END_VAR
  VAR Call : BLOCK_CALL; END_VAR
  VAR_TEMP Refusal : WORD; END_VAR

  IF CALL_STARTS(Call, Execute) THEN
    NOTE_ERROR(Refusal, ExecutionMode <> mcImmediately, MC_UNSUPPORTED_EXECUTION_MODE);
    NOTE_ERROR(Refusal, Master.Number = Slave.Number, MC_SLAVE_IS_ITS_OWN_MASTER);
    CHECK_CAM_TABLE(Refusal, CamTable, Periodic);
    NOTE_ERROR(Refusal, CamTableID = 0 AND CAM_CURVES_TAKEN = CAM_MOST_TABLES, MC_TOO_MANY_CAMS);
    NOTE_ERROR(Refusal, CAM_IS_IN_USE(CamTableID), MC_CAM_IN_USE);
    IF Refusal = MC_NO_ERROR THEN
      IF CamTableID = 0 THEN
        CAM_CURVES_TAKEN := CAM_CURVES_TAKEN + 1;
        CamTableID := CAM_CURVES_TAKEN;
      END_IF;
      CAM_FIT(CAM_CURVES[CamTableID], CamTable);
      CAM_CURVES[CamTableID].Periodic := Periodic;
      CAM_CURVES[CamTableID].MasterAbsolute := MasterAbsolute;
      CAM_CURVES[CamTableID].SlaveAbsolute := SlaveAbsolute;
    END_IF;
    CALL_END(Call, Refusal);
  END_IF;
  CALL_SHOW(Call := Call, Done => Done, Busy => Busy, Error => Error, ErrorID => ErrorID);
END_FUNCTION_BLOCK

// The servo reads a curve until the exchange after the command that followed it has gone.
FUNCTION CAM_IS_IN_USE : BOOL
  VAR_INPUT Table : MC_CAM_ID; END_VAR
  VAR Number : DINT; END_VAR
  FOR Number := 1 TO AXIS_COUNT DO
    CAM_IS_IN_USE := CAM_IS_IN_USE
      OR (AXES[Number].Command.Leader = ByCam AND SLAVES[Number].Scan.Cam.Table = Table)
      OR (AXES[Number].Report.Generator.Leader = ByCam AND SLAVES[Number].Servo.Cam.Table = Table);
  END_FOR;
END_FUNCTION

FUNCTION CHECK_CAM_TABLE
  VAR_IN_OUT Refusal : WORD; Table : MC_CAM_REF; END_VAR
  VAR_INPUT Periodic : BOOL; END_VAR
  VAR Index : DINT; Length, Width : LREAL; END_VAR
  IF Table.Count < 2 OR Table.Count > CAM_MOST_POINTS THEN
    NOTE_ERROR(Refusal, TRUE, MC_BAD_CAM_TABLE);
    RETURN;
  END_IF;
  Length := Table.Points[Table.Count].Master - Table.Points[1].Master;
  FOR Index := 2 TO Table.Count DO
    Width := Table.Points[Index].Master - Table.Points[Index - 1].Master;
    NOTE_ERROR(Refusal, NOT (Width > 0.0 AND Width >= Length * CAM_LEAST_PIECE
      AND CAM_REACH(Table.Points[Index - 1], Table.Points[Index]) <= CAM_MOST_REACH),
      MC_BAD_CAM_TABLE);
  END_FOR;
  NOTE_ERROR(Refusal, Periodic AND ABS(Table.Points[Table.Count].Slope - Table.Points[1].Slope)
                                   > LEAST_SHARE, MC_CAM_SEAM_NOT_SMOOTH);
END_FUNCTION

// A bound on how far from 0 the curve gets between two points.
FUNCTION CAM_REACH : LREAL
  VAR_IN_OUT Start, Finish : MC_CAM_POINT; END_VAR
  VAR Width : LREAL; END_VAR
  Width := Finish.Master - Start.Master;
  CAM_REACH := ABS(Start.Slave) + ABS(Finish.Slave) + Width * (ABS(Start.Slope) + ABS(Finish.Slope)
    + Width * (ABS(Start.Curvature) + ABS(Finish.Curvature)));
END_FUNCTION

FUNCTION CAM_FIT
  VAR_IN_OUT Curve : CAM_CURVE; Table : MC_CAM_REF; END_VAR
  VAR Index : DINT; Start, Finish : MC_CAM_POINT; END_VAR
  Curve.Count := Table.Count - 1;
  Curve.First := Table.Points[1].Master;
  Curve.Length := Table.Points[Table.Count].Master - Curve.First;
  Curve.Rise := Table.Points[Table.Count].Slave - Table.Points[1].Slave;
  Curve.Reach := 0.0;
  FOR Index := 1 TO Curve.Count DO
    Start := Table.Points[Index];
    Finish := Table.Points[Index + 1];
    Curve.Pieces[Index].Start := FACTOR_OF((Start.Master - Curve.First) / Curve.Length);
    Curve.Pieces[Index].Stretch := FACTOR_OF(Curve.Length / (Finish.Master - Start.Master));
    Curve.Reach := MAX(Curve.Reach, CAM_REACH(Start, Finish));
    CAM_JOIN(Curve.Pieces[Index].Terms, Start, Finish, CAM_SCALE);
  END_FOR;
END_FUNCTION

FUNCTION CAM_JOIN
  VAR_IN_OUT Terms : CAM_TERMS; Start, Finish : MC_CAM_POINT; END_VAR
  VAR_INPUT Scale : LREAL; END_VAR
  VAR Width : LREAL; Rise, Slope, Bend : LINT; END_VAR
  Width := Finish.Master - Start.Master;
  Terms[0] := LREAL_TO_LINT(Start.Slave * Scale);
  Terms[1] := LREAL_TO_LINT(Start.Slope * Width * Scale);
  Terms[2] := LREAL_TO_LINT(0.5 * Start.Curvature * Width * Width * Scale);
  // What those three leave to be made up at the far end.
  Rise := LREAL_TO_LINT(Finish.Slave * Scale) - Terms[0] - Terms[1] - Terms[2];
  Slope := LREAL_TO_LINT(Finish.Slope * Width * Scale) - Terms[1] - 2 * Terms[2];
  Bend := LREAL_TO_LINT(0.5 * Finish.Curvature * Width * Width * Scale) - Terms[2];
  Terms[3] := 10 * Rise - 4 * Slope + Bend;
  Terms[4] := 7 * Slope - 15 * Rise - 2 * Bend;
  Terms[5] := 6 * Rise - 3 * Slope + Bend;
END_FUNCTION
