(* The encoder and the switches, from pin levels to something to act on. *)

TYPE
  AXIS_ENCODER : STRUCT
    Position, IndexPosition, ProbePosition : LINT;
    Count : UINT;
    Moved, IndexSeen, ProbeSeen : BOOL;  // in this tick
    EarlierIndex : LINT;
    EarlierIndexKnown : BOOL;
    Slip : DINT;  // by which the index has moved since homing, give or take a turn
  END_STRUCT;

  // Believed only once its level has settled, but placed at the first edge of the bounce.
  HOME_SWITCH : STRUCT
    Edge : LINT;
    UnsettledTicks : DINT;
    BounceTicks : DINT;  // that are left for it to bounce in
    Level, Active : BOOL;
    Changed : BOOL;  // in this tick
    Noisy : BOOL;    // in this tick: it bounced for too long, or settled where it was before
  END_STRUCT;

  // Trips at once, and clears only once its level has settled.
  LIMIT_SWITCH : STRUCT
    UnsettledTicks : DINT;
    Tripped : BOOL;
    Struck : BOOL;  // in this tick
  END_STRUCT;
END_TYPE

// The 16-bit counter wraps, but the signed difference of two readings is right.
FUNCTION COUNTED_TRAVEL : LINT
  VAR_INPUT Earlier, Later : UINT; END_VAR
  COUNTED_TRAVEL := INT_TO_LINT(UINT_TO_INT(Later - Earlier)) * ONE_COUNT;
END_FUNCTION

FUNCTION ENCODER_READ
  VAR_IN_OUT Encoder : AXIS_ENCODER; Io : AXIS_IO; END_VAR
  Encoder.Moved := Io.Count <> Encoder.Count;
  Encoder.Position := Encoder.Position + COUNTED_TRAVEL(Encoder.Count, Io.Count);
  Encoder.Count := Io.Count;
  Encoder.IndexSeen := Io.IndexSeen;
  IF Io.IndexSeen THEN
    Encoder.IndexPosition := Encoder.Position - COUNTED_TRAVEL(Io.IndexCount, Io.Count);
  END_IF;
  Encoder.ProbeSeen := Io.ProbeSeen;
  IF Io.ProbeSeen THEN
    Encoder.ProbePosition := Encoder.Position - COUNTED_TRAVEL(Io.ProbeCount, Io.Count);
  END_IF;
END_FUNCTION

// Index pulses lie whole turns apart, unless counts have been lost or a pulse is false.
FUNCTION ENCODER_HAS_SLIPPED : BOOL
  VAR_IN_OUT Encoder : AXIS_ENCODER; Config : AXIS_CONFIG; END_VAR
  VAR_INPUT Homed : BOOL; END_VAR
  VAR Turned : DINT; END_VAR
  IF NOT Homed THEN
    Encoder.EarlierIndexKnown := FALSE;
    Encoder.Slip := 0;
  ELSIF Encoder.IndexSeen THEN
    IF Encoder.EarlierIndexKnown THEN
      Turned := LINT_TO_DINT((Encoder.IndexPosition - Encoder.EarlierIndex) / ONE_COUNT);
      Encoder.Slip := (Encoder.Slip + Turned) MOD Config.CountsPerTurn;
    END_IF;
    Encoder.EarlierIndex := Encoder.IndexPosition;
    Encoder.EarlierIndexKnown := TRUE;
    ENCODER_HAS_SLIPPED := MIN(ABS(Encoder.Slip), Config.CountsPerTurn - ABS(Encoder.Slip))
      > Config.MaxSlip;
  END_IF;
END_FUNCTION

FUNCTION HOME_SWITCH_READ
  VAR_IN_OUT Switch : HOME_SWITCH; END_VAR
  VAR_INPUT Level : BOOL; Position : LINT; DebounceTicks : DINT; END_VAR
  Switch.Changed := FALSE;
  Switch.Noisy := FALSE;
  Switch.BounceTicks := MAX(Switch.BounceTicks - 1, 0);
  IF Level <> Switch.Level THEN
    IF Switch.UnsettledTicks = 0 THEN
      Switch.Edge := Position;
      Switch.BounceTicks := DebounceTicks + 2;  // a bounce's end shows one reading later
    END_IF;
    Switch.Noisy := Switch.BounceTicks = 0;
    Switch.Level := Level;
    Switch.UnsettledTicks := DebounceTicks;
  ELSIF Switch.UnsettledTicks > 0 THEN
    Switch.UnsettledTicks := Switch.UnsettledTicks - 1;
    Switch.Changed := Switch.UnsettledTicks = 0 AND Level <> Switch.Active;
    Switch.Noisy := Switch.UnsettledTicks = 0 AND Level = Switch.Active;
    Switch.Active := Switch.Active XOR Switch.Changed;
  END_IF;
END_FUNCTION

FUNCTION LIMIT_SWITCH_READ
  VAR_IN_OUT Switch : LIMIT_SWITCH; END_VAR
  VAR_INPUT Closed : BOOL; DebounceTicks : DINT; END_VAR
  Switch.Struck := NOT Closed AND NOT Switch.Tripped;
  Switch.UnsettledTicks := SEL(Closed, DebounceTicks, MAX(Switch.UnsettledTicks - 1, 0));
  Switch.Tripped := Switch.UnsettledTicks > 0;
END_FUNCTION
