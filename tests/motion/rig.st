(* Every block for one axis. Tests write the blocks' inputs by name. *)

PROGRAM Rig
  VAR_EXTERNAL X : AXIS_REF; END_VAR
  VAR
    power : MC_Power;
    reset : MC_Reset;
    home : MC_Home;
    jog : MC_Jog;
    move, other : MC_MoveAbsolute;
    relative : MC_MoveRelative;
    additive : MC_MoveAdditive;
    run : MC_MoveVelocity;
    halt : MC_Halt;
    stop, other_stop : MC_Stop;
    shift : MC_SetPosition;
    factors : MC_SetOverride;
    probe : MC_TouchProbe;
    unprobe : MC_AbortTrigger;
    trigger : MC_TRIGGER_REF;
    position : MC_ReadActualPosition;
    velocity : MC_ReadActualVelocity;
    fault : MC_ReadAxisError;
    status : MC_ReadStatus;
    motion : MC_ReadMotionState;
    info : MC_ReadAxisInfo;
    other_first : BOOL := FALSE;
  END_VAR
  power(Axis := X);
  reset(Axis := X);
  home(Axis := X);
  IF other_first THEN other(Axis := X); END_IF;
  move(Axis := X);
  IF NOT other_first THEN other(Axis := X); END_IF;
  relative(Axis := X);
  additive(Axis := X);
  run(Axis := X);
  jog(Axis := X);
  halt(Axis := X);
  stop(Axis := X);
  other_stop(Axis := X);
  shift(Axis := X);
  factors(Axis := X);
  probe(Axis := X, TriggerInput := trigger);
  unprobe(Axis := X, TriggerInput := trigger);
  position(Axis := X);
  velocity(Axis := X);
  fault(Axis := X);
  status(Axis := X);
  motion(Axis := X);
  info(Axis := X);
END_PROGRAM

CONFIGURATION Bench
  VAR_GLOBAL X : AXIS_REF; END_VAR
  RESOURCE Cpu ON PLC
    TASK Scan(INTERVAL := T#1ms, PRIORITY := 0);
    PROGRAM Main WITH Scan : Rig;
  END_RESOURCE
END_CONFIGURATION
