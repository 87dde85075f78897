(* Every block on one axis. Tests write the blocks' inputs by name. *)

PROGRAM Rig
  VAR_EXTERNAL X : AXIS_REF; END_VAR
  VAR
    power : MC_Power;
    reset : MC_Reset;
    home : MC_Home;
    jog : MC_Jog;
    move, other : MC_MoveAbsolute;
    stop, other_stop : MC_Stop;
    other_first : BOOL;
  END_VAR
  power(Axis := X);
  reset(Axis := X);
  home(Axis := X);
  IF other_first THEN other(Axis := X); END_IF;
  move(Axis := X);
  IF NOT other_first THEN other(Axis := X); END_IF;
  jog(Axis := X);
  stop(Axis := X);
  other_stop(Axis := X);
END_PROGRAM

CONFIGURATION Bench
  VAR_GLOBAL X : AXIS_REF; END_VAR
  RESOURCE Cpu ON PLC
    TASK Scan(INTERVAL := T#1ms, PRIORITY := 0);
    PROGRAM Main WITH Scan : Rig;
  END_RESOURCE
END_CONFIGURATION
