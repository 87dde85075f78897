(* Three axes with the blocks that most machines need. *)

FUNCTION_BLOCK Stage
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR power : MC_Power; reset : MC_Reset; home : MC_Home; move : MC_MoveAbsolute; END_VAR
  VAR jog : MC_Jog; stop : MC_Stop; END_VAR
  power(Axis := Axis, Enable := TRUE);
  reset(Axis := Axis);
  home(Axis := Axis, Execute := power.Status, Position := 38.0);
  move(Axis := Axis);
  jog(Axis := Axis);
  stop(Axis := Axis);
END_FUNCTION_BLOCK

PROGRAM ThreeAxes
  VAR_EXTERNAL X, Y, Z : AXIS_REF; END_VAR
  VAR on_x, on_y, on_z : Stage; END_VAR
  on_x(Axis := X);
  on_y(Axis := Y);
  on_z(Axis := Z);
END_PROGRAM

CONFIGURATION Bench
  VAR_GLOBAL X, Y, Z : AXIS_REF; END_VAR
  RESOURCE Cpu ON PLC
    TASK Scan(INTERVAL := T#10ms, PRIORITY := 0);
    PROGRAM Main WITH Scan : ThreeAxes;
  END_RESOURCE
END_CONFIGURATION
