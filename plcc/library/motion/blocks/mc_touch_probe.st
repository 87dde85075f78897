(* Records where the axis was at a pulse. The timer captures the count, so speed does not matter. *)

TYPE
  MC_TRIGGER_SOURCE : (mcProbeInput, mcIndexPulse);

  MC_TRIGGER_REF : STRUCT
    Source : MC_TRIGGER_SOURCE;
    Ticket : UDINT;  // of the latest MC_TouchProbe that it armed
  END_STRUCT;

  PROBE_WATCH : STRUCT
    First, Width, Period : LINT;  // the window, which repeats on a modulo axis
    Position : LINT;
    Ticket : UDINT;
    Source : MC_TRIGGER_SOURCE;
    Armed, WindowOnly, Caught : BOOL;
  END_STRUCT;

  PROBE : STRUCT
    Scan, Servo : PROBE_WATCH;
  END_STRUCT;
END_TYPE

VAR_GLOBAL
  PROBES : ARRAY[1..AXIS_COUNT] OF PROBE;
END_VAR

// An axis has one probe: a new MC_TouchProbe aborts the one before.
FUNCTION_BLOCK MC_TouchProbe
  VAR_IN_OUT Axis : AXIS_REF; TriggerInput : MC_TRIGGER_REF; END_VAR
  VAR_INPUT Execute, WindowOnly : BOOL; FirstPosition, LastPosition : LREAL; END_VAR
  VAR_OUTPUT
    Done, Busy, CommandAborted, Error : BOOL; ErrorID : WORD; RecordedPosition : LREAL;
  END_VAR
  VAR Call : BLOCK_CALL; END_VAR
  VAR_TEMP Refusal : WORD; Watch : PROBE_WATCH; END_VAR

  IF CALL_STARTS(Call, Execute) THEN
    NOTE_ERROR(Refusal, TriggerInput.Source = mcProbeInput AND NOT Axis.Config.HasProbe,
               MC_NO_PROBE);
    IF WindowOnly THEN
      PROBE_WINDOW(Refusal, Watch, Axis, FirstPosition, LastPosition);
    END_IF;
    IF Refusal = MC_NO_ERROR THEN
      Call.Ticket := PROBES[Axis.Number].Scan.Ticket + 1;
      Call.Busy := TRUE;
      TriggerInput.Ticket := Call.Ticket;
      Watch.Ticket := Call.Ticket;
      Watch.Source := TriggerInput.Source;
      Watch.Armed := TRUE;
      PROBES[Axis.Number].Scan := Watch;
    ELSE
      CALL_END(Call, Refusal);
    END_IF;
  ELSIF Call.Busy THEN
    Watch := PROBES[Axis.Number].Scan;
    IF Watch.Ticket <> Call.Ticket THEN
      Call.Busy := FALSE;
      Call.Aborted := TRUE;
    ELSIF Watch.Caught THEN
      RecordedPosition := USER_POSITION(Axis, Watch.Position);
      CALL_END(Call, MC_NO_ERROR);
    END_IF;
  END_IF;
  CommandAborted := Call.Aborted;
  CALL_SHOW(Call := Call, Done => Done, Busy => Busy, Error => Error, ErrorID => ErrorID);
END_FUNCTION_BLOCK

FUNCTION_BLOCK MC_AbortTrigger
  VAR_IN_OUT Axis : AXIS_REF; TriggerInput : MC_TRIGGER_REF; END_VAR
  VAR_INPUT Execute : BOOL; END_VAR
  VAR_OUTPUT Done, Busy, Error : BOOL; ErrorID : WORD; END_VAR
  VAR Call : BLOCK_CALL; END_VAR
  VAR_TEMP Idle : PROBE_WATCH; END_VAR

  IF CALL_STARTS(Call, Execute) THEN
    IF PROBES[Axis.Number].Scan.Ticket = TriggerInput.Ticket
      AND PROBES[Axis.Number].Scan.Armed THEN
      Idle.Ticket := TriggerInput.Ticket + 1;
      PROBES[Axis.Number].Scan := Idle;
    END_IF;
    CALL_END(Call, MC_NO_ERROR);
  END_IF;
  CALL_SHOW(Call := Call, Done => Done, Busy => Busy, Error => Error, ErrorID => ErrorID);
END_FUNCTION_BLOCK

// On a modulo axis, a window from a higher position to a lower one reaches across the wrap.
FUNCTION PROBE_WINDOW
  VAR_IN_OUT Refusal : WORD; Watch : PROBE_WATCH; Axis : AXIS_REF; END_VAR
  VAR_INPUT First, Last : LREAL; END_VAR
  VAR BadEnd : WORD; Width : LREAL; END_VAR
  CHECK_POSITION(BadEnd, Axis.Config, First);
  CHECK_POSITION(BadEnd, Axis.Config, Last);
  Width := Last - First + SEL(Last < First, 0.0, Axis.Config.Modulo);
  NOTE_ERROR(Refusal, BadEnd <> MC_NO_ERROR OR Width < 0.0, MC_BAD_WINDOW);
  IF Refusal = MC_NO_ERROR THEN
    Watch.WindowOnly := TRUE;
    Watch.First := PLACE_OF(Axis, First, Axis.Report.Measured.Position, mcShortestWay);
    Watch.Width := ENCODER_LENGTH(Axis.Config, Width);
    Watch.Period := ENCODER_LENGTH(Axis.Config, Axis.Config.Modulo);
  END_IF;
END_FUNCTION

FUNCTION PROBE_SERVO
  VAR_IN_OUT Watch : PROBE_WATCH; Encoder : AXIS_ENCODER; END_VAR
  VAR Along : LINT; END_VAR
  IF Watch.Armed AND SEL(Watch.Source = mcProbeInput, Encoder.IndexSeen, Encoder.ProbeSeen) THEN
    Watch.Position := SEL(Watch.Source = mcProbeInput, Encoder.IndexPosition,
                          Encoder.ProbePosition);
    Along := Watch.Position - Watch.First;
    IF Watch.Period > 0 THEN
      Along := Along MOD Watch.Period;
      Along := Along + SEL(Along < 0, 0, Watch.Period);
    END_IF;
    Watch.Caught := NOT Watch.WindowOnly OR (Along >= 0 AND Along <= Watch.Width);
    Watch.Armed := NOT Watch.Caught;
  END_IF;
END_FUNCTION

FUNCTION PROBE_EXCHANGE
  VAR_IN_OUT Both : PROBE; END_VAR
  IF Both.Scan.Ticket = Both.Servo.Ticket THEN
    Both.Scan := Both.Servo;
  ELSE
    Both.Servo := Both.Scan;
  END_IF;
END_FUNCTION
