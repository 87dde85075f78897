(* From set points to a number of step pulses for each tick. A timer sends them in the next one. *)

VAR_GLOBAL CONSTANT
  STEPS_TRIM_LAGS : LINT := 16;  // making up lost steps is this much slower than the drive
END_VAR

TYPE
  STEPS_CONFIG : STRUCT
    PerCount, PerStep : UDINT;  // a count and a step, in a unit that divides both; 0 for PWM
    Most, MostAtTurn : UDINT;   // in a tick, to keep the pulse width and the direction's set-up
    CatchUp : LINT;             // the share of its lag that the drive makes up in a tick
  END_STRUCT;

  STEP_TRAIN : STRUCT
    Queued, Sent : LINT;  // the set positions of the last tick and of the one before
    Expected : LINT;      // where the motor should be by now
    Owed : LINT;          // travel not yet stepped, in the common unit with 16 fraction bits
    MadeUp : LINT;        // for lost steps, since the drive came on
  END_STRUCT;
END_TYPE

FUNCTION STEPS_PLACE
  VAR_IN_OUT Train : STEP_TRAIN; END_VAR
  VAR_INPUT Position : LINT; END_VAR
  Train.Queued := Position;
  Train.Sent := Position;
  Train.Expected := Position;
  Train.Owed := 0;
  Train.MadeUp := 0;
END_FUNCTION

// The motor trails the pulses that have gone out by the drive's lag.
FUNCTION STEPS_FORESEE
  VAR_IN_OUT Train : STEP_TRAIN; Config : STEPS_CONFIG; END_VAR
  Train.Expected := Train.Sent
    - (Train.Sent - Train.Expected) * (ONE_COUNT - Config.CatchUp) / ONE_COUNT;
END_FUNCTION

// To the nearest step. What is left over, or does not fit in this tick, is owed to the next.
FUNCTION STEPS_WRITE
  VAR_IN_OUT Train : STEP_TRAIN; Config : STEPS_CONFIG; Io : AXIS_IO; END_VAR
  VAR_INPUT Position, Trim : LINT; END_VAR
  VAR Step : LINT; Backward : BOOL; Pulses : UDINT; END_VAR
  Step := UDINT_TO_LINT(Config.PerStep) * ONE_COUNT;
  Train.Owed := Train.Owed
    + (Position - Train.Queued + Trim) * UDINT_TO_LINT(Config.PerCount)
    + INT_TO_LINT(Io.Steps) * Step;  // those that the timer was too busy to take
  Train.MadeUp := Train.MadeUp + Trim;
  Train.Sent := Train.Queued;
  Train.Queued := Position;

  Backward := Train.Owed < 0;
  Pulses := LINT_TO_UDINT((ABS(Train.Owed) + Step / 2 - 1) / ONE_COUNT) / Config.PerStep;
  Pulses := MIN(Pulses, SEL(Backward = Io.Reverse, Config.MostAtTurn, Config.Most));
  Io.Steps := SEL(Backward, UDINT_TO_INT(Pulses), -UDINT_TO_INT(Pulses));
  Train.Owed := Train.Owed - INT_TO_LINT(Io.Steps) * Step;
END_FUNCTION
