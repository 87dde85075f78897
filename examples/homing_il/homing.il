(* The switch at %IX0.0 powers the axis and homes it. Turning it off stops the axis. *)

PROGRAM Main
  VAR_EXTERNAL X : AXIS_REF; END_VAR
  VAR Power : MC_Power; Home : MC_Home; END_VAR

  CAL Power(Axis := X, Enable := %IX0.0)
  CAL Home(Axis := X, Execute := Power.Status, Position := 38.0)
END_PROGRAM

CONFIGURATION Stage
  VAR_GLOBAL X : AXIS_REF; END_VAR
  RESOURCE Cpu ON PLC
    TASK Scan (INTERVAL := T#10ms, PRIORITY := 0);
    PROGRAM Main WITH Scan : Main;
  END_RESOURCE
END_CONFIGURATION
