(* MC_CamIn and MC_CamOut.

     slave = SlaveScaling * curve(MasterScaling * master + MasterOffset) + SlaveOffset

   A master that is not absolute counts from where it is at the start. A slave that is not absolute
   has the curve shifted to where it is. A slave never jumps onto the curve: it is refused. *)

TYPE
  MC_START_MODE : (mcAbsolute, mcRelative, mcRampIn);

  CAM_INPUTS : STRUCT
    MasterOffset, SlaveOffset, MasterScaling, SlaveScaling, StartDistance, SyncPosition : LREAL;
    Table : MC_CAM_ID;
    StartMode : MC_START_MODE;
    Source : MC_SOURCE;
  END_STRUCT;
END_TYPE

VAR_GLOBAL CONSTANT
  CAM_SHORTEST : LREAL := 16.0;  // counts
  CAM_LONGEST : LREAL := 1.0E9;
END_VAR

FUNCTION_BLOCK MC_CamIn
  VAR_IN_OUT Master, Slave : AXIS_REF; END_VAR
  VAR_INPUT
    Execute, ContinuousUpdate : BOOL;
    MasterOffset, SlaveOffset : LREAL;
    MasterScaling, SlaveScaling : LREAL := 1.0;
    MasterStartDistance, MasterSyncPosition : LREAL;
    StartMode : MC_START_MODE;
    MasterValueSource : MC_SOURCE;
    CamTableID : MC_CAM_ID;
    BufferMode : MC_BUFFER_MODE;
  END_VAR
  VAR_OUTPUT
    InSync, Busy, Active, CommandAborted, Error : BOOL; ErrorID : WORD; EndOfProfile : BOOL;
  END_VAR
  VAR Call : BLOCK_CALL; Held : CAM_INPUTS; MasterStart : LINT; END_VAR
  VAR_TEMP Given : CAM_INPUTS; END_VAR

  Given.MasterOffset := MasterOffset;
  Given.SlaveOffset := SlaveOffset;
  Given.MasterScaling := MasterScaling;
  Given.SlaveScaling := SlaveScaling;
  Given.StartDistance := MasterStartDistance;
  Given.SyncPosition := MasterSyncPosition;
  Given.Table := CamTableID;
  Given.StartMode := StartMode;
  Given.Source := MasterValueSource;
  IF CALL_STARTS(Call, Execute) THEN
    Held := Given;
    CALL_SUBMIT(Call, Slave, AXIS_STATE#SynchronizedMotion, BufferMode, ContinuousUpdate,
                CAM_REFUSAL(Held, Master, Slave));
  ELSIF CALL_UPDATES(Call, Slave, ContinuousUpdate) AND CAMS_DIFFER(Given, Held) THEN
    Held := Given;
    CALL_AMEND(Call, Slave, CAM_REFUSAL(Held, Master, Slave));
  END_IF;
  IF CALL_IS_DUE(Call, Slave) THEN
    CAM_START(Call, Held, MasterStart, Master, Slave);
  END_IF;
  CALL_FOLLOW(Call := Call, Command := Slave.Command, Busy => Busy, Active => Active,
              Aborted => CommandAborted, Error => Error, ErrorID => ErrorID);
  InSync := Active AND SLAVES[Slave.Number].Scan.InSync;
  EndOfProfile := Active AND Slave.Command.Reached;
END_FUNCTION_BLOCK

FUNCTION_BLOCK MC_CamOut
  VAR_IN_OUT Slave : AXIS_REF; END_VAR
  VAR_INPUT Execute : BOOL; END_VAR
  VAR_OUTPUT Done, Busy, Error : BOOL; ErrorID : WORD; END_VAR
  VAR Call : BLOCK_CALL; END_VAR
  SLAVE_RELEASE(Call, Slave, Execute, ByCam);
  CALL_SHOW(Call := Call, Done => Done, Busy => Busy, Error => Error, ErrorID => ErrorID);
END_FUNCTION_BLOCK

FUNCTION CAMS_DIFFER : BOOL
  VAR_IN_OUT One, Other : CAM_INPUTS; END_VAR
  CAMS_DIFFER := One.MasterOffset <> Other.MasterOffset OR One.SlaveOffset <> Other.SlaveOffset
    OR One.MasterScaling <> Other.MasterScaling OR One.SlaveScaling <> Other.SlaveScaling
    OR One.StartDistance <> Other.StartDistance OR One.SyncPosition <> Other.SyncPosition
    OR One.Table <> Other.Table OR One.StartMode <> Other.StartMode OR One.Source <> Other.Source;
END_FUNCTION

FUNCTION CAM_REFUSAL : WORD
  VAR_IN_OUT Held : CAM_INPUTS; Master, Slave : AXIS_REF; END_VAR
  CHECK_MASTER(CAM_REFUSAL, Master.Number, Slave.Number, Held.Source);
  CHECK_LENGTH(CAM_REFUSAL, Master.Config, Held.MasterOffset, MC_BAD_CAM_OFFSET);
  CHECK_LENGTH(CAM_REFUSAL, Slave.Config, Held.SlaveOffset, MC_BAD_CAM_OFFSET);
  IF Held.StartMode = mcRampIn THEN
    CHECK_LENGTH(CAM_REFUSAL, Master.Config, Held.SyncPosition, MC_BAD_CAM_RAMP);
    NOTE_ERROR(CAM_REFUSAL, NOT CAM_SPAN_FITS(Master.Config, ABS(Held.StartDistance)),
               MC_BAD_CAM_RAMP);
  END_IF;
  IF Held.Table < 1 OR Held.Table > CAM_CURVES_TAKEN THEN
    NOTE_ERROR(CAM_REFUSAL, TRUE, MC_BAD_CAM_ID);
  ELSIF Held.MasterScaling > 0.0 THEN
    NOTE_ERROR(CAM_REFUSAL, NOT (
      CAM_SPAN_FITS(Master.Config, CAM_CURVES[Held.Table].Length / Held.MasterScaling)
      AND ABS(COUNTS_IN(Slave.Config, Held.SlaveScaling)) * MAX(CAM_CURVES[Held.Table].Reach, 1.0)
          <= CAM_LONGEST), MC_BAD_CAM_SCALING);
  ELSE
    NOTE_ERROR(CAM_REFUSAL, TRUE, MC_BAD_CAM_SCALING);
  END_IF;
END_FUNCTION

// The master must take at least two ticks over it.
FUNCTION CAM_SPAN_FITS : BOOL
  VAR_IN_OUT Master : AXIS_CONFIG; END_VAR
  VAR_INPUT Length : LREAL; END_VAR
  CAM_SPAN_FITS := Length >= 2.0 * SECONDS_PER_TICK * Master.MaxVelocity
    AND COUNTS_IN(Master, Length) >= CAM_SHORTEST AND COUNTS_IN(Master, Length) <= CAM_LONGEST;
END_FUNCTION

FUNCTION CAM_START
  VAR_IN_OUT
    Call : BLOCK_CALL; Held : CAM_INPUTS; MasterStart : LINT; Master, Slave : AXIS_REF;
  END_VAR
  VAR
    Refusal : WORD; Link : COUPLING; Leading, Meeting : SET_POINT; Risen : LREAL; Gap : LINT;
  END_VAR
  Refusal := CAM_REFUSAL(Held, Master, Slave);  // a buffered cam's table may have changed
  NOTE_ERROR(Refusal, (CAM_CURVES[Held.Table].MasterAbsolute AND NOT Master.Homed)
                      OR (CAM_SLAVE_IS_ABSOLUTE(Held) AND NOT Slave.Homed), MC_AXIS_NOT_HOMED);
  IF Refusal = MC_NO_ERROR THEN
    Leading := MASTER_PREDICTED(Master, Held.Source);
    IF Call.Stage <> CallAmended THEN
      MasterStart := Leading.Position;
    END_IF;
    Meeting := Leading;
    IF Held.StartMode = mcRampIn THEN
      Meeting.Position := CAM_SYNC_PLACE(Held, Master, MasterStart, Leading.Position);
    END_IF;
    Risen := CAM_PLACE_MASTER(Link, CAM_CURVES[Held.Table], Held, Master, MasterStart,
                              Meeting.Position);
    Gap := CAM_PLACE_SLAVE(Link, Held, Slave, Meeting, Risen);
    IF Held.StartMode = mcRampIn THEN
      CAM_RAMP_IN(Refusal, Link, Held, Master, Slave, Leading.Position, Meeting.Position);
    ELSE
      CAM_POINT(Meeting, Link, Leading);
      NOTE_ERROR(Refusal, ABS(Gap) > Slave.Config.PositionWindow
        OR ABS(Meeting.Velocity - Slave.Request.Start.Velocity) > Slave.Config.QuickStop / 2,
        MC_SLAVE_OFF_THE_CAM);
    END_IF;
    Link.Cam.AtEnd := FALSE;
  END_IF;
  IF CALL_ACCEPTED(Call, Slave, Refusal) THEN
    SLAVE_BEGIN(Slave, Link, ByCam);
  END_IF;
END_FUNCTION

FUNCTION CAM_SLAVE_IS_ABSOLUTE : BOOL
  VAR_IN_OUT Held : CAM_INPUTS; END_VAR
  CAM_SLAVE_IS_ABSOLUTE := CAM_CURVES[Held.Table].SlaveAbsolute AND Held.StartMode <> mcRelative;
END_FUNCTION
