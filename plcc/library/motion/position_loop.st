(* The position loop: feed-forward and PID, from set point and encoder to PWM duty.

   An effort is a signed duty, in timer counts a tick with 32 fraction bits. A gain has 16
   fraction bits, as have the signals that it multiplies. *)

VAR_GLOBAL CONSTANT
  ONE_DUTY_COUNT : LINT := 4294967296;
  LOOP_LEAK_TICKS : LINT := 32;
END_VAR

TYPE
  LOOP_GAINS : STRUCT
    Proportional, Integral, Derivative, Velocity, Acceleration, JerkSixth : LINT;
    RestProportional, RestDerivative : LINT;  // softer, if the rotor alone would chatter
    // Efforts
    Friction, Breakaway, Holding, DeadTime, MaxIntegral, Full : LINT;
    Moving : LINT;      // this much is sure to turn the motor
    MaxUnseen : LINT;   // summed over ticks, the excess that would move it by the following error
    FirstKnock, HardestKnock : LINT;
    AnswerTicks : DINT; // a sound motor has counted by then
    KnockTicks : DINT;  // it has come to rest again after a knock
  END_STRUCT;

  POSITION_LOOP : STRUCT
    Error, Integral, DutyRemainder : LINT;
    Unseen : LINT;  // effort beyond Gains.Moving, summed since the encoder last counted
    Knock, KnockedError : LINT;  // the latest knock, and the error that it was meant for
    UnseenTicks, StillTicks : DINT;
  END_STRUCT;
END_TYPE

FUNCTION LOOP_EFFORT : LINT
  VAR_IN_OUT Loop : POSITION_LOOP; Gains : LOOP_GAINS; Point : SET_POINT; END_VAR
  VAR_INPUT Error, Window : LINT; Moved : BOOL; END_VAR
  VAR Velocity, Effort : LINT; Resting, Stuck : BOOL; END_VAR
  Velocity := COARSE_RATE(Point.Velocity);
  Resting := Velocity = 0;
  Loop.StillTicks := SEL(Moved, MIN(Loop.StillTicks + 1, Gains.KnockTicks), 0);
  Stuck := Loop.StillTicks = Gains.KnockTicks;
  Effort := Gains.Holding
    + SEL(Stuck, Gains.Friction, Gains.Breakaway) * LIMIT(-1, Velocity, 1)
    + Gains.Velocity * Velocity
    + Gains.Acceleration * COARSE_RATE(Point.Acceleration)
    + Gains.JerkSixth * COARSE_RATE(Point.JerkSixth)
    + SEL(Resting, Gains.Proportional, Gains.RestProportional) * Error
    + SEL(Resting, Gains.Derivative, Gains.RestDerivative) * (Error - Loop.Error)
    + Loop.Integral;
  IF NOT Resting THEN
    Loop.Knock := Gains.FirstKnock;
  ELSIF Stuck AND ABS(Error) > Window THEN
    Effort := Effort + LOOP_KNOCK(Loop, Gains, Error);
  END_IF;
  Effort := Effort + Gains.DeadTime * LIMIT(-1, Effort, 1);

  IF Resting AND ABS(Error) <= Window THEN
    // Integrating against sticking friction would only make the axis hunt.
    Loop.Integral := Loop.Integral - Loop.Integral / LOOP_LEAK_TICKS;
  ELSIF ABS(Effort) < Gains.Full OR (Effort > 0 XOR Error > 0) THEN
    Loop.Integral := LIMIT(
      -Gains.MaxIntegral, Loop.Integral + Gains.Integral * Error, Gains.MaxIntegral);
  END_IF;
  Loop.Error := Error;
  LOOP_EFFORT := LIMIT(-Gains.Full, Effort, Gains.Full);
END_FUNCTION

(* A steady push that frees a stuck axis sends it far past the window. A push of one tick moves it
   only a little. Each is harder than the last if that did too little, and softer if it overshot. *)
FUNCTION LOOP_KNOCK : LINT
  VAR_IN_OUT Loop : POSITION_LOOP; Gains : LOOP_GAINS; END_VAR
  VAR_INPUT Error : LINT; END_VAR
  VAR Way : LINT; END_VAR
  Way := LIMIT(-1, Error, 1);
  IF Error > 0 XOR Loop.KnockedError > 0 THEN
    Loop.Knock := Loop.Knock - Loop.Knock / 4;
    Loop.Integral := Loop.Integral / 2;
  ELSIF 4 * ABS(Error) > 3 * ABS(Loop.KnockedError) THEN
    Loop.Knock := Loop.Knock + Loop.Knock / 8;
    IF Way * Loop.Integral < Gains.Friction THEN  // lean that way too, to take up the backlash
      Loop.Integral := Loop.Integral + Way * Gains.Friction / 16;
    END_IF;
  END_IF;
  Loop.Knock := LIMIT(Gains.FirstKnock / 4, Loop.Knock, Gains.HardestKnock);
  Loop.KnockedError := Error;
  Loop.StillTicks := 0;
  LOOP_KNOCK := Way * Loop.Knock;
END_FUNCTION

(* With a dead encoder a slow axis runs far before its following error is large. So add up how far
   the effort must have moved the motor since the last count. *)
FUNCTION LOOP_IS_BLIND : BOOL
  VAR_IN_OUT Loop : POSITION_LOOP; Gains : LOOP_GAINS; END_VAR
  VAR_INPUT Effort : LINT; Moved : BOOL; END_VAR
  IF Moved THEN
    Loop.Unseen := 0;
  ELSE
    Loop.Unseen := MAX(Loop.Unseen + ABS(Effort - Gains.Holding) - Gains.Moving, 0);
  END_IF;
  Loop.UnseenTicks := SEL(Loop.Unseen > 0, 0, MIN(Loop.UnseenTicks + 1, Gains.AnswerTicks));
  LOOP_IS_BLIND := Loop.Unseen > Gains.MaxUnseen AND Loop.UnseenTicks = Gains.AnswerTicks;
END_FUNCTION

// What rounding takes from one tick's duty goes to the next, so the mean is exact.
FUNCTION LOOP_WRITE_DUTY
  VAR_IN_OUT Loop : POSITION_LOOP; Io : AXIS_IO; END_VAR
  VAR_INPUT Effort : LINT; END_VAR
  VAR Owed : LINT; END_VAR
  Owed := Effort + Loop.DutyRemainder;
  Io.Duty := LINT_TO_UDINT(ABS(Owed) / ONE_DUTY_COUNT);
  Io.Reverse := Owed < 0;
  Loop.DutyRemainder := Owed MOD ONE_DUTY_COUNT;
END_FUNCTION
