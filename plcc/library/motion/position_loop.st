(* The position loop: feed-forward and PID, from set point and encoder to PWM duty.

   An effort is a signed duty, in timer counts a tick with 32 fraction bits. A gain has 16
   fraction bits, as have the signals that it multiplies. *)

VAR_GLOBAL CONSTANT
  ONE_DUTY_COUNT : LINT := 4294967296;
  LOOP_LEAK_TICKS : LINT := 32;
  LOOP_UNSTICK_TICKS : LINT := 128;
END_VAR

TYPE
  LOOP_GAINS : STRUCT
    Proportional, Integral, Derivative, Velocity, Acceleration, JerkSixth : LINT;
    // Efforts
    Friction, Holding, DeadTime, MaxIntegral, Full : LINT;
    Moving : LINT;      // this much is sure to turn the motor
    MaxUnseen : LINT;   // summed over ticks, the excess that would move it by the following error
    AnswerTicks : DINT; // a sound motor has counted by then
  END_STRUCT;

  POSITION_LOOP : STRUCT
    Error, Integral, DutyRemainder : LINT;
    Unseen : LINT;  // effort beyond Gains.Moving, summed since the encoder last counted
    UnseenTicks : DINT;
  END_STRUCT;
END_TYPE

FUNCTION LOOP_EFFORT : LINT
  VAR_IN_OUT Loop : POSITION_LOOP; Gains : LOOP_GAINS; Point : SET_POINT; END_VAR
  VAR_INPUT Error, Window : LINT; END_VAR
  VAR Velocity, Effort : LINT; END_VAR
  Velocity := COARSE_RATE(Point.Velocity);
  Effort := Gains.Holding
    + Gains.Friction * LIMIT(-1, Velocity, 1)
    + Gains.Velocity * Velocity
    + Gains.Acceleration * COARSE_RATE(Point.Acceleration)
    + Gains.JerkSixth * COARSE_RATE(Point.JerkSixth)
    + Gains.Proportional * Error
    + Gains.Derivative * (Error - Loop.Error)
    + Loop.Integral;
  Effort := Effort + Gains.DeadTime * LIMIT(-1, Effort, 1);

  IF Velocity = 0 AND ABS(Error) <= Window THEN
    // Integrating against sticking friction would only make the axis hunt.
    Loop.Integral := Loop.Integral - Loop.Integral / LOOP_LEAK_TICKS;
  ELSIF ABS(Effort) < Gains.Full OR (Effort > 0 XOR Error > 0) THEN
    Loop.Integral := Loop.Integral + Gains.Integral * Error;
    IF Velocity = 0 AND Error = Loop.Error THEN  // stuck just outside the window: push harder
      Loop.Integral := Loop.Integral + LIMIT(-1, Error, 1) * Gains.Friction / LOOP_UNSTICK_TICKS;
    END_IF;
    Loop.Integral := LIMIT(-Gains.MaxIntegral, Loop.Integral, Gains.MaxIntegral);
  END_IF;
  Loop.Error := Error;
  LOOP_EFFORT := LIMIT(-Gains.Full, Effort, Gains.Full);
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
