(* MC_GearIn and MC_GearOut. *)

TYPE
  GEAR_INPUTS : STRUCT
    Rates : MOVE_RATES;
    Numerator : INT;
    Denominator : UINT;
    Source : MC_SOURCE;
  END_STRUCT;
END_TYPE

VAR_GLOBAL CONSTANT
  GEAR_MOST_COUNTS : LREAL := 16000.0;  // for a count of the master, and for its fastest tick
END_VAR

FUNCTION_BLOCK MC_GearIn
  VAR_IN_OUT Master, Slave : AXIS_REF; END_VAR
  VAR_INPUT
    Execute, ContinuousUpdate : BOOL;
    RatioNumerator : INT := 1;
    RatioDenominator : UINT := 1;
    MasterValueSource : MC_SOURCE;
    Acceleration, Deceleration, Jerk : LREAL;
    BufferMode : MC_BUFFER_MODE;
  END_VAR
  VAR_OUTPUT InGear, Busy, Active, CommandAborted, Error : BOOL; ErrorID : WORD; END_VAR
  VAR Call : BLOCK_CALL; Held : GEAR_INPUTS; END_VAR
  VAR_TEMP Given : GEAR_INPUTS; END_VAR

  Given.Rates := RATES_OF(0.0, Acceleration, Deceleration, Jerk);
  Given.Numerator := RatioNumerator;
  Given.Denominator := RatioDenominator;
  Given.Source := MasterValueSource;
  IF CALL_STARTS(Call, Execute) THEN
    Held := Given;
    CALL_SUBMIT(Call, Slave, AXIS_STATE#SynchronizedMotion, BufferMode, ContinuousUpdate,
                GEAR_REFUSAL(Held, Master, Slave));
  ELSIF CALL_UPDATES(Call, Slave, ContinuousUpdate) AND GEARS_DIFFER(Given, Held) THEN
    Held := Given;
    CALL_AMEND(Call, Slave, GEAR_REFUSAL(Held, Master, Slave));
  END_IF;
  IF CALL_IS_DUE(Call, Slave) THEN
    GEAR_START(Call, Held, Master, Slave);
  END_IF;
  CALL_FOLLOW(Call := Call, Command := Slave.Command, Busy => Busy, Active => Active,
              Aborted => CommandAborted, Error => Error, ErrorID => ErrorID);
  InGear := Active AND Slave.Command.Reached;
END_FUNCTION_BLOCK

FUNCTION_BLOCK MC_GearOut
  VAR_IN_OUT Slave : AXIS_REF; END_VAR
  VAR_INPUT Execute : BOOL; END_VAR
  VAR_OUTPUT Done, Busy, Error : BOOL; ErrorID : WORD; END_VAR
  VAR Call : BLOCK_CALL; END_VAR
  SLAVE_RELEASE(Call, Slave, Execute, ByGear);
  CALL_SHOW(Call := Call, Done => Done, Busy => Busy, Error => Error, ErrorID => ErrorID);
END_FUNCTION_BLOCK

FUNCTION GEARS_DIFFER : BOOL
  VAR_IN_OUT One, Other : GEAR_INPUTS; END_VAR
  GEARS_DIFFER := One.Numerator <> Other.Numerator OR One.Denominator <> Other.Denominator
    OR One.Source <> Other.Source OR RATES_DIFFER(One.Rates, Other.Rates);
END_FUNCTION

// In counts of the slave for one of the master.
FUNCTION GEAR_RATIO : LREAL
  VAR_IN_OUT Held : GEAR_INPUTS; Master, Slave : AXIS_CONFIG; END_VAR
  GEAR_RATIO := INT_TO_LREAL(Held.Numerator) * Slave.PositionPerUnit
    / (UINT_TO_LREAL(Held.Denominator) * Master.PositionPerUnit);
END_FUNCTION

FUNCTION GEAR_REFUSAL : WORD
  VAR_IN_OUT Held : GEAR_INPUTS; Master, Slave : AXIS_REF; END_VAR
  VAR Fastest : LREAL; END_VAR
  IF Held.Denominator = 0 THEN
    GEAR_REFUSAL := MC_BAD_RATIO;
  ELSE
    Fastest := MAX(Master.Config.MaxVelocity * VELOCITY_SCALE(Master.Config), 1.0);
    NOTE_ERROR(GEAR_REFUSAL,
      ABS(GEAR_RATIO(Held, Master.Config, Slave.Config)) * Fastest > GEAR_MOST_COUNTS,
      MC_BAD_RATIO);
  END_IF;
  CHECK_RAMPS(GEAR_REFUSAL, Slave.Config, Held.Rates);
  CHECK_MASTER(GEAR_REFUSAL, Master.Number, Slave.Number, Held.Source);
END_FUNCTION

FUNCTION GEAR_START
  VAR_IN_OUT Call : BLOCK_CALL; Held : GEAR_INPUTS; Master, Slave : AXIS_REF; END_VAR
  VAR Refusal : WORD; Link : COUPLING; Dynamics : PATH_DYNAMICS; Leading : SET_POINT; END_VAR
  Dynamics := DYNAMICS_OF(Slave, Held.Rates);
  IF Dynamics.Jerk = 0.0 THEN
    Dynamics.Jerk := MAX(Dynamics.Acceleration, Dynamics.Deceleration);
  END_IF;
  Link.Master := Master.Number;
  Link.Source := Held.Source;
  Link.Gear.Ratio := FACTOR_OF(GEAR_RATIO(Held, Master.Config, Slave.Config));
  Link.Gear.Acceleration := FACTOR_OF(Dynamics.Acceleration);
  Link.Gear.Deceleration := FACTOR_OF(Dynamics.Deceleration);
  Link.Gear.Jerk := FACTOR_OF(Dynamics.Jerk);
  IF Held.Source = mcActualValue OR NOT Master.Report.Powered THEN
    Link.Gear.Flicker := MIN(ABS(Link.Gear.Ratio), Slave.Config.QuickStop) / 2;
  END_IF;

  Leading := MASTER_PREDICTED(Master, Held.Source);
  Leading.Velocity := SCALED(Leading.Velocity, Link.Gear.Ratio);
  CHECK_MASTER(Refusal, Master.Number, Slave.Number, Held.Source);
  NOTE_ERROR(Refusal, ABS(Leading.Velocity) > SLAVE_TOP_SPEED(Slave), MC_SLAVE_TOO_FAST);
  IF Leading.Velocity <> 0 THEN
    CHECK_WAY(Refusal, Slave, PREDICTED_POSITION(Slave), Leading.Velocity < 0);
  END_IF;
  IF CALL_ACCEPTED(Call, Slave, Refusal) THEN
    SLAVE_BEGIN(Slave, Link, ByGear);
  END_IF;
END_FUNCTION
