(* Making the motor follow the set point, through either kind of drive. *)

FUNCTION SERVO_CONTROL
  VAR_IN_OUT Servo : AXIS_SERVO_STATE; Config : AXIS_CONFIG; Io : AXIS_IO; END_VAR
  IF Config.Steps.PerStep > 0 THEN
    CONTROL_BY_STEPS(Servo, Config, Io);
  ELSE
    CONTROL_BY_PWM(Servo, Config, Io);
  END_IF;
END_FUNCTION

// Without control the set point goes where the axis goes, so that switching on never jumps.
FUNCTION SERVO_TRACK
  VAR_IN_OUT Servo : AXIS_SERVO_STATE; END_VAR
  VAR Fresh : POSITION_LOOP; END_VAR
  GENERATOR_PLACE(Servo.Generator, Servo.Encoder.Position);
  STEPS_PLACE(Servo.Steps, Servo.Encoder.Position);
  Servo.Loop := Fresh;
END_FUNCTION

FUNCTION CONTROL_BY_PWM
  VAR_IN_OUT Servo : AXIS_SERVO_STATE; Config : AXIS_CONFIG; Io : AXIS_IO; END_VAR
  VAR Error, Effort : LINT; END_VAR
  Error := Servo.Generator.Now.Position - Servo.Encoder.Position;
  IF ABS(Error) > Config.FollowingError THEN
    SERVO_CUT_OFF(Servo, Config, MC_FOLLOWING_ERROR);
    RETURN;
  END_IF;
  Effort := LOOP_EFFORT(Servo.Loop, Config.Gains, Servo.Generator.Now, Error,
                        Config.PositionWindow, Servo.Encoder.Moved);
  LOOP_WRITE_DUTY(Servo.Loop, Io, Effort);
  IF LOOP_IS_BLIND(Servo.Loop, Config.Gains, Effort, Servo.Encoder.Moved) THEN
    SERVO_CUT_OFF(Servo, Config, MC_EFFORT_WITHOUT_COUNTS);
  END_IF;
END_FUNCTION

// The drive closes the loop. An encoder only checks on it, and has lost steps made up at rest.
FUNCTION CONTROL_BY_STEPS
  VAR_IN_OUT Servo : AXIS_SERVO_STATE; Config : AXIS_CONFIG; Io : AXIS_IO; END_VAR
  VAR Missing, Trim : LINT; END_VAR
  STEPS_FORESEE(Servo.Steps, Config.Steps);
  IF NOT Config.HasEncoder THEN
    Servo.Encoder.Position := Servo.Steps.Expected;
  END_IF;
  Missing := Servo.Steps.Expected - Servo.Encoder.Position;
  IF ABS(Missing + Servo.Steps.MadeUp) > Config.FollowingError THEN
    SERVO_CUT_OFF(Servo, Config, MC_FOLLOWING_ERROR);
    RETURN;
  END_IF;
  IF ABS(Servo.Generator.Now.Position - Servo.Steps.Expected) < ONE_COUNT
    AND ABS(Missing) > Config.PositionWindow / 2 THEN
    Trim := Missing * Config.Steps.CatchUp / (STEPS_TRIM_LAGS * ONE_COUNT);
  END_IF;
  STEPS_WRITE(Servo.Steps, Config.Steps, Io, Servo.Generator.Now.Position, Trim);
  Servo.Loop.Error := Servo.Generator.Now.Position - Servo.Encoder.Position;
END_FUNCTION
